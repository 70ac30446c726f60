// Shows one benchmark of a history page, the one that the URL names, and charts its lines.
"use strict";

(() => {
  const HEIGHT = 240;
  const form = /** @type {HTMLFormElement} */ (document.getElementById("selection"));
  const select = /** @type {HTMLSelectElement} */ (form.elements.namedItem("benchmark"));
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
    /** @param {{tick: {value: number}}} grid */
    const gridColour = ({ tick }) => charts.colour(tick.value === 1 ? "muted" : "rule");
    charts.mount(figure, "The ratio in each run. The table below has the numbers.", () => ({
      height: HEIGHT,
      config: {
        type: "line",
        data: {
          labels: points.map((point) => point.when.split(" ")[0]),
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
          plugins: { tooltip: { callbacks: { label } } },
        },
        plugins: [whiskers(line)],
      },
    }));
  }

  function show() {
    const wanted = new URLSearchParams(location.search).get("benchmark");
    const found = [...select.options].findIndex((option) => option.value === wanted);
    status.textContent =
      wanted !== null && found < 0 ? `This suite has no benchmark "${wanted}".` : "";
    select.selectedIndex = Math.max(found, 0);
    sections.forEach((section, i) => (section.hidden = i !== select.selectedIndex));
    sections[select.selectedIndex].querySelectorAll("figure").forEach(draw);
  }

  select.addEventListener("change", () => {
    history.pushState(null, "", `?${new URLSearchParams({ benchmark: select.value })}`);
    show();
  });
  addEventListener("popstate", show);
  form.hidden = false;
  show();
})();
