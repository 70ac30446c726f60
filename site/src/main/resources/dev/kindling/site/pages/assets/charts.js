// Draws figures with Chart.js. These are classic scripts, because modules do not load from a file:
// URL. The shapes of the data are in src/main/js/types.d.ts.
"use strict";

/* exported charts */
const charts = (() => {
  const LINE = 17;
  const BAR = 13;
  const AXIS_HEIGHT = 26;
  /** How far a row's dots lie above and below its middle. */
  const SPREAD = 5;
  /** A chart taller than this has a scale that stays in view. */
  const TALL = 500;
  /** Safari draws nothing on a canvas with more pixels. */
  const MOST_PIXELS = 16_000_000;
  /** Below this width a row's name goes above its bar. */
  const NARROW = 620;
  const FAMILY = getComputedStyle(document.body).fontFamily;
  const TEXT = `13px ${FAMILY}`;
  const BOLD = `bold ${TEXT}`;
  const ruler = /** @type {CanvasRenderingContext2D} */ (
    document.createElement("canvas").getContext("2d")
  );

  /** @type {Map<Element, {box: HTMLElement, width: number, redraw: () => void}>} */
  const mounted = new Map();

  Chart.defaults.animation = false;
  Chart.defaults.maintainAspectRatio = false;
  Chart.defaults.font.family = FAMILY;
  Chart.defaults.plugins.legend.display = false;
  Chart.defaults.plugins.tooltip.displayColors = false;

  /** @param {string} name a colour of site.css */
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

  /** @type {(text: string, font: string) => number} */
  function widthOf(text, font) {
    ruler.font = font;
    return Math.ceil(ruler.measureText(text).width);
  }

  /** Breaks text into lines, inside a word only where it must.
   * @type {(text: string, font: string, width: number) => string[]} */
  function wrap(text, font, width) {
    const lines = [];
    let line = "";
    for (const word of text.split(/(?<=\s)/)) {
      for (const piece of widthOf(word, font) > width ? [...word] : [word]) {
        if (line && widthOf((line + piece).trimEnd(), font) > width) {
          lines.push(line);
          line = "";
        }
        line += piece;
      }
    }
    return [...lines, line];
  }

  /** The Chart.js options of an axis whose range and ticks are given.
   * @param {Axis} axis */
  function scale(axis) {
    return {
      type: /** @type {"linear"} */ (axis.log ? "logarithmic" : "linear"),
      min: axis.min,
      max: axis.max,
      border: { display: false },
      /** @param {import("chart.js").Scale} built */
      afterBuildTicks: (built) => {
        built.ticks = axis.ticks.map(({ value }) => ({ value }));
      },
      ticks: {
        color: colour("muted"),
        autoSkip: false,
        maxRotation: 0,
        /** @param {string | number} value */
        callback: (value) => axis.ticks.find((tick) => tick.value === value)?.label,
      },
    };
  }

  /** @type {(pen: CanvasRenderingContext2D, name: string, ...segments: number[][]) => void} */
  function stroke(pen, name, ...segments) {
    pen.strokeStyle = colour(name);
    pen.lineWidth = 1;
    pen.beginPath();
    for (const [x0, y0, x1, y1] of segments) {
      pen.moveTo(x0, y0);
      pen.lineTo(x1, y1);
    }
    pen.stroke();
  }

  /** Puts a chart below a figure's heading, and draws it again when its width or the theme changes.
   * @param {Element} figure
   * @param {string} description
   * @param {(width: number) => {height: number, config: import("chart.js").ChartConfiguration<any>}} build */
  function mount(figure, description, build) {
    const box = mounted.get(figure)?.box ?? document.createElement("div");
    const canvas = box.querySelector("canvas") ?? box.appendChild(document.createElement("canvas"));
    box.className = "chart";
    canvas.setAttribute("role", "img");
    canvas.setAttribute("aria-label", description);
    figure.querySelector("h3")?.after(box);
    const entry = {
      box,
      width: 0,
      redraw() {
        Chart.getChart(canvas)?.destroy();
        entry.width = box.closest("details:not([open])") ? 0 : box.clientWidth;
        if (entry.width > 0) {
          const { height, config } = build(entry.width);
          box.style.height = `${height}px`;
          new Chart(canvas, config);
        }
      },
    };
    mounted.set(figure, entry);
    entry.redraw();
  }

  const refit = () =>
    mounted.forEach((entry) => entry.box.clientWidth !== entry.width && entry.redraw());
  addEventListener("resize", refit);
  // A folded chart is drawn when it is opened. The event does not bubble.
  addEventListener("toggle", refit, true);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
    mounted.forEach((entry) => entry.redraw()),
  );

  /** Gives each heading, name, number and mark its place, in pixels.
   * @param {Figure} figure
   * @param {number} width */
  function layOut(figure, width) {
    const rows = figure.groups.flatMap((group) => group.rows);
    const narrow = width < NARROW;
    const names = Math.min(width * 0.36, Math.max(...rows.map((row) => widthOf(row.label, TEXT))));
    const numbers = Math.max(...rows.map((row) => widthOf(row.text, BOLD)));
    /** @type {{text: string, y: number, font: string, ink: string, align: CanvasTextAlign}[]} */
    const texts = [];
    /** @type {{row: Row, y: number}[]} */
    const marks = [];
    /** Where grid lines run: beside the marks, and never through text.
     * @type {number[][]} */
    const bands = [];
    let y = 0;
    /** @type {(text: string, font: string, room: number) => void} */
    const write = (text, font, room) => {
      for (const line of wrap(text, font, room)) {
        texts.push({ text: line, y: y + LINE / 2, font, ink: "ink", align: "left" });
        y += LINE;
      }
    };
    for (const group of figure.groups) {
      y += 12;
      write(group.heading, BOLD, width);
      y += 3;
      for (const row of group.rows) {
        const top = y;
        y += 3;
        write(row.label, TEXT, narrow ? width - widthOf(row.text, BOLD) - 12 : names);
        const textEnd = y;
        y += narrow ? BAR + (row.dots.length > 1 ? 12 : 6) : 3;
        const band = [narrow ? textEnd : top, y];
        const middle = (band[0] + band[1]) / 2;
        const loss = row.tone === "LOSS";
        bands.push(band);
        marks.push({ row, y: middle });
        texts.push({
          text: row.text,
          y: narrow ? textEnd - LINE / 2 : middle,
          font: loss ? BOLD : TEXT,
          ink: loss ? "loss" : "ink",
          align: "right",
        });
      }
    }
    const padding = narrow ? { left: 0, right: 0 } : { left: names + 12, right: numbers + 12 };
    return { texts, marks, bands, padding, height: y };
  }

  /** Draws what Chart.js has no element for: the grid's pieces, the text and the noise.
   * @type {(figure: Figure, layout: ReturnType<typeof layOut>) => import("chart.js").Plugin} */
  const annotations = (figure, { texts, marks, bands }) => ({
    id: "annotations",
    beforeDatasetsDraw({ ctx, scales: { x, y }, width }) {
      for (const { value } of figure.axis.ticks) {
        const at = Math.round(x.getPixelForValue(value)) + 0.5;
        const pieces = bands.map(([top, end]) => [
          at,
          y.getPixelForValue(top),
          at,
          y.getPixelForValue(end),
        ]);
        stroke(ctx, value === figure.origin ? "muted" : "rule", ...pieces);
      }
      ctx.save();
      ctx.textBaseline = "middle";
      for (const text of texts) {
        Object.assign(ctx, { font: text.font, fillStyle: colour(text.ink), textAlign: text.align });
        ctx.fillText(text.text, text.align === "left" ? 0 : width, y.getPixelForValue(text.y));
      }
      ctx.restore();
    },
    afterDatasetDraw({ ctx, scales: { x, y } }, { index }) {
      for (const mark of index === 0 ? marks.filter(({ row }) => row.dots.length === 0) : []) {
        const low = x.getPixelForValue(Math.max(mark.row.low, figure.axis.min));
        const high = x.getPixelForValue(mark.row.high);
        const at = y.getPixelForValue(mark.y);
        stroke(
          ctx,
          "ink",
          [low, at, high, at],
          [low, at - 3, low, at + 3],
          [high, at - 3, high, at + 3],
        );
      }
    },
  });

  /** Repeats the axis's labels in a strip that sticks to the top of the window.
   * @type {(element: Element, axis: Axis, wanted: boolean) => import("chart.js").Plugin} */
  const stickyScale = (element, axis, wanted) => ({
    id: "stickyScale",
    afterLayout({ canvas, scales: { x } }) {
      element.querySelector(".scale")?.remove();
      if (wanted) {
        const strip = Object.assign(document.createElement("div"), {
          className: "scale",
          ariaHidden: "true",
        });
        for (const { value, label } of axis.ticks) {
          const tick = Object.assign(document.createElement("span"), { textContent: label });
          strip.appendChild(tick).style.left = `${x.getPixelForValue(value)}px`;
        }
        canvas.parentElement?.before(strip);
      }
    },
  });

  /** A hollow mark is one that noise could explain.
   * @param {{tone: Tone}[]} items */
  function paint(items) {
    const borderColor = items.map(({ tone }) =>
      colour(tone === "UNSURE" ? "plain" : tone.toLowerCase()),
    );
    const backgroundColor = items.map(({ tone }, i) =>
      tone === "UNSURE" ? colour("paper") : borderColor[i],
    );
    return { backgroundColor, borderColor, borderWidth: 1 };
  }

  /** Draws a figure of rows into an element.
   * @type {(element: Element, figure: Figure) => void} */
  function rows(element, figure) {
    const description = figure.groups
      .map(
        (group) =>
          `${group.heading}. ${group.rows.map((row) => `${row.label}: ${row.text}`).join("; ")}.`,
      )
      .join(" ");
    mount(element, description, (width) => {
      const layout = layOut(figure, width);
      const marks = layout.marks.filter(({ row }) => row.dots.length === 0);
      const { origin } = figure;
      const dots = layout.marks.flatMap(({ row, y }) =>
        row.dots.map((dot) => ({
          x: dot.value,
          y: y + dot.offset * SPREAD,
          tip: [dot.label, dot.text],
          tone: dot.tone,
        })),
      );
      const cases = {
        type: "scatter",
        data: dots,
        ...paint(dots),
        pointRadius: 3.5,
        pointHoverRadius: 6,
      };
      const values = {
        type: origin === null ? "scatter" : "bar",
        data: marks.map(({ row, y }) => ({ x: row.value, y, tip: [row.label, row.text] })),
        ...paint(marks.map(({ row }) => row)),
        borderSkipped: false,
        base: origin ?? undefined,
        barThickness: BAR,
        pointRadius: BAR / 2,
        pointHoverRadius: BAR / 2 + 1,
        order: 1,
      };
      const targets = {
        type: "scatter",
        data: marks
          .filter(({ row }) => row.target !== null)
          .map(({ row, y }) => ({ x: row.target, y, tip: [`target: ${row.target}×`] })),
        backgroundColor: colour("ink"),
        borderColor: colour("paper"),
        pointStyle: "rectRot",
        pointRadius: 5.5,
        pointHoverRadius: 6.5,
      };
      const x = {
        ...scale(figure.axis),
        grid: { display: false },
        /** @param {import("chart.js").Scale} fitted */
        afterFit: (fitted) => {
          fitted.height = AXIS_HEIGHT;
          fitted.paddingTop = 0;
        },
      };
      const y = {
        type: "linear",
        display: false,
        reverse: true,
        offset: false,
        min: 0,
        max: layout.height,
      };
      /** @param {{raw: {tip: string[]}}} item */
      const label = ({ raw }) => raw.tip.flatMap((line) => wrap(line, TEXT, width * 0.6));
      return {
        height: layout.height + AXIS_HEIGHT,
        config: {
          type: "bar",
          data: { datasets: dots.length > 0 ? [cases] : [values, targets] },
          options: {
            // The pointer need only be in a mark's row, or near a dot.
            interaction: { mode: "nearest", axis: dots.length > 0 ? "xy" : "y", intersect: false },
            devicePixelRatio: Math.min(
              devicePixelRatio,
              Math.sqrt(MOST_PIXELS / width / (layout.height + AXIS_HEIGHT)),
            ),
            indexAxis: "y",
            layout: { padding: layout.padding, autoPadding: false },
            scales: { x, y },
            plugins: { tooltip: { callbacks: { title: () => "", label } } },
          },
          plugins: [
            annotations(figure, layout),
            stickyScale(element, figure.axis, layout.height > TALL),
          ],
        },
      };
    });
  }

  for (const element of document.querySelectorAll("figure[data-figure]")) {
    rows(element, JSON.parse(element.getAttribute("data-figure") ?? ""));
  }

  return { colour, scale, stroke, mount, rows };
})();
