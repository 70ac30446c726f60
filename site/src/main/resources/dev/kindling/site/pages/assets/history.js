// Shows one benchmark of a history page, the one that the URL names, and charts its lines.
"use strict";

(() => {
  const HEIGHT = 270;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("selection"));
  const select = /** @type {HTMLSelectElement} */ (form.elements.namedItem("benchmark"));
  const comparison = /** @type {HTMLSelectElement} */ (form.elements.namedItem("comparison"));
  /** The cases of each comparison. The list holds only those of the chosen one. */
  const cases = [...select.querySelectorAll("optgroup")].map((group) => [
    ...group.querySelectorAll("option"),
  ]);
  /** In the order of the sections. */
  const options = cases.flat();
  const status = /** @type {HTMLElement} */ (document.getElementById("status"));
  const sections = [...document.querySelectorAll("section")];

  /** @type {(line: Line) => import("chart.js").Plugin} */
  const whiskers = ({ points }) => ({
    id: "whiskers",
    beforeDatasetsDraw({ ctx, scales: { x, y } }) {
      points.forEach(({ ratio }, i) => {
        const at = x.getPixelForValue(i);
        const [low, high] = [ratio.low, ratio.high].map((value) => y.getPixelForValue(value));
        charts.stroke(
          ctx,
          "ink",
          [at, low, at, high],
          [at - 4, low, at + 4, low],
          [at - 4, high, at + 4, high],
        );
      });
    },
  });

  /** @param {Element} figure */
  function draw(figure) {
    /** @type {Line} */
    const line = JSON.parse(figure.getAttribute("data-line") ?? "");
    const { points } = line;
    /** @param {{dataIndex: number}} item */
    const label = ({ dataIndex }) => {
      const point = points[dataIndex];
      return [`${point.text} (${point.noise})`, point.revision];
    };
    /** @param {{dataIndex: number}[]} items */
    const title = ([{ dataIndex }]) => points[dataIndex].when;
    /** @param {{tick: {value: number}}} grid */
    const gridColour = ({ tick }) => charts.colour(tick.value === 1 ? "muted" : "rule");
    charts.mount(figure, "The ratio in each run. The table below has the numbers.", () => ({
      height: HEIGHT,
      config: {
        type: "line",
        data: {
          labels: points.map((point) => [point.revision.slice(0, 7), ...point.when.split(" ", 2)]),
          datasets: [
            {
              data: points.map((point) => point.ratio.median),
              borderColor: charts.colour("strong"),
              backgroundColor: charts.colour("strong"),
              borderWidth: 2,
              pointRadius: 4,
            },
          ],
        },
        options: {
          interaction: { mode: "index", intersect: false },
          scales: {
            x: {
              offset: true,
              grid: { display: false },
              ticks: { color: charts.colour("muted"), maxRotation: 0, autoSkipPadding: 16 },
            },
            y: { ...charts.scale(line.axis), grid: { color: gridColour } },
          },
          plugins: { tooltip: { callbacks: { title, label } } },
        },
        plugins: [whiskers(line)],
      },
    }));
  }

  function show() {
    const wanted = new URLSearchParams(location.search).get("benchmark");
    const found = options.findIndex((option) => option.value === wanted);
    status.textContent =
      wanted !== null && found < 0 ? `This suite has no benchmark "${wanted}".` : "";
    const chosen = Math.max(found, 0);
    comparison.selectedIndex = cases.findIndex((group) => group.includes(options[chosen]));
    select.replaceChildren(...cases[comparison.selectedIndex]);
    select.value = options[chosen].value;
    sections.forEach((section, i) => (section.hidden = i !== chosen));
    sections[chosen].querySelectorAll("figure").forEach(draw);
  }

  form.addEventListener("change", () => {
    // Another comparison keeps the case, if it has one of that name.
    const offered = cases[comparison.selectedIndex];
    const { text } = select.selectedOptions[0];
    const option = offered.includes(select.selectedOptions[0])
      ? select.selectedOptions[0]
      : (offered.find((it) => it.text === text) ?? offered[0]);
    history.pushState(null, "", `?${new URLSearchParams({ benchmark: option.value })}`);
    show();
  });
  addEventListener("popstate", show);
  form.hidden = false;
  show();
})();
