// Compares the two runs that the URL names. The estimates come ready from the site's generator.
"use strict";

(() => {
  /** @param {string} id */
  const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
  const form = /** @type {HTMLFormElement} */ (element("selection"));
  const selects = [...form.querySelectorAll("select")];
  const leastChange = Number(form.dataset.leastChange);

  /** @typedef {{was: ReadingData, is: ReadingData, verdict: string, gain: Estimate | null}} Change */

  /** @type {(id: string) => Promise<RunData>} */
  const load = (id) =>
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.addEventListener("run", (event) => resolve(/** @type {CustomEvent} */ (event).detail));
      script.addEventListener("load", () => script.remove());
      script.addEventListener("error", () => reject(new Error(`The data of ${id} did not load.`)));
      script.src = `data/${id}.js`;
      document.head.append(script);
    });

  /** Estimate.java has the same rule.
   * @type {(a: Estimate, b: Estimate) => boolean} */
  const clearlyAbove = (a, b) => a.low > b.high && a.median > b.median * leastChange;

  /** @type {(was: ReadingData, is: ReadingData, sameMachine: boolean) => Change} */
  function judge(was, is, sameMachine) {
    if (!(was.ratio && is.ratio) && !sameMachine) {
      return { was, is, verdict: "other hardware", gain: null };
    }
    // Arranged so that over / under is above 1 for an improvement.
    const [over, under] = was.ratio && is.ratio ? [is.ratio, was.ratio] : [was.value, is.value];
    let verdict = "within noise";
    if (!over.judged || !under.judged) verdict = "few samples";
    else if (clearlyAbove(over, under)) verdict = "better";
    else if (clearlyAbove(under, over)) verdict = "worse";
    const gain = {
      median: over.median / under.median,
      low: over.low / under.high,
      high: over.high / under.low,
      judged: true,
    };
    return { was, is, verdict, gain: over.low > 0 && under.low > 0 ? gain : null };
  }

  /** @param {number} ratio */
  const times = (ratio) => `${Number(ratio.toPrecision(ratio < 1 ? 2 : 3))}×`;

  /** @param {Change[]} changes */
  function chart(changes) {
    /** @type {Map<string, Row[]>} */
    const groups = new Map();
    let reach = 1.25;
    for (const { was, is, verdict, gain } of changes) {
      if (gain) {
        const tone = verdict === "better" ? "STRONG" : verdict === "worse" ? "LOSS" : "UNSURE";
        const text = `${times(gain.median)}, ${verdict}`;
        const heading = `${is.variant}, by its ${was.ratio && is.ratio ? "ratio" : "median"}`;
        const rows = groups.get(heading) ?? [];
        rows.push({
          label: is.label,
          value: gain.median,
          low: gain.low,
          high: gain.high,
          target: null,
          text,
          tone,
          dots: [],
        });
        groups.set(heading, rows);
        reach = Math.max(reach, gain.high, 1 / gain.low);
      }
    }
    element("change").hidden = groups.size === 0;
    if (groups.size > 0) {
      const end = [1.25, 1.5].find((step) => reach <= step) ?? 2 ** Math.ceil(Math.log2(reach));
      const ticks = [1 / end, 1, end].map((value) => ({ value, label: times(value) }));
      charts.rows(element("change"), {
        axis: { log: true, min: 1 / end, max: end, ticks },
        origin: 1,
        groups: [...groups].map(([heading, rows]) => ({ heading, rows })),
      });
    }
  }

  /** Explains a verdict on the ratio that goes against the measurement's own median.
   * @param {Change} change */
  function note({ was, is, verdict }) {
    if (verdict === "worse" && is.value.median <= was.value.median) {
      return is.value.median < was.value.median
        ? `It fell, but ${is.baseline} fell more.`
        : `It is the same, but ${is.baseline} fell.`;
    }
    if (verdict === "better" && is.value.median >= was.value.median) {
      return is.value.median > was.value.median
        ? `It rose, but ${is.baseline} rose more.`
        : `It is the same, but ${is.baseline} rose.`;
    }
    return "";
  }

  /** @param {Change[]} changes */
  function tally(changes) {
    const [worse, better, noise] = ["worse", "better", "within noise"].map(
      (verdict) => changes.filter((change) => change.verdict === verdict).length,
    );
    const unjudged = changes.length - worse - better - noise;
    return `${worse} worse, ${better} better, ${noise} within noise${unjudged ? `, ${unjudged} not judged` : ""}`;
  }

  /** @param {Change} change */
  function tableRow(change) {
    const { was, is, verdict } = change;
    const row = document.createElement("tr");
    row.append(
      Object.assign(document.createElement("th"), {
        scope: "row",
        textContent: `${is.label} (${is.variant})`,
      }),
    );
    const emphasis = verdict === "worse" ? "loss" : verdict === "better" ? "" : "quiet";
    const cell = Object.assign(row.insertCell(), { className: emphasis, textContent: verdict });
    if (note(change)) {
      cell.append(Object.assign(document.createElement("small"), { textContent: note(change) }));
    }
    for (const textContent of [was.valueText, is.valueText, was.ratioText, is.ratioText]) {
      Object.assign(row.insertCell(), { className: "number", textContent });
    }
    return row;
  }

  /** Shows the comparison, and returns what its reader should be warned of.
   * @type {(before: RunData, after: RunData) => string[]} */
  function compare(before, after) {
    const sameMachine = before.machine === after.machine;
    const earlier = new Map(before.readings.map((reading) => [reading.key, reading]));
    // Ratios first: a baseline that moves says something only about the machine.
    const ordered = after.readings.toSorted((a, b) => Number(!a.ratio) - Number(!b.ratio));
    const changes = ordered.flatMap((is) => {
      const was = earlier.get(is.key);
      return was ? [judge(was, is, sameMachine)] : [];
    });
    element("comparison").hidden = changes.length === 0;
    if (changes.length === 0) {
      return ["These runs have no measurement in common."];
    }
    const own = changes.filter(({ is }) => is.kindling);
    const others = changes.filter(({ is }) => !is.kindling);
    element("tally").textContent = `Kindling: ${tally(own)}`;
    element("drift").textContent = others.length
      ? `Other engines and baselines: ${tally(others)}. Their changes say nothing of Kindling.`
      : "";
    element("changes").replaceChildren(...own.map(tableRow));
    element("others-heading").hidden = others.length === 0;
    element("others").replaceChildren(...others.map(tableRow));
    chart(own);
    const unpaired = before.readings.length + after.readings.length - 2 * changes.length;
    return [
      before.started > after.started
        ? "“Before” is the newer run, so an improvement over time reads as “worse”. Swap them to put them in order."
        : "",
      before.id === after.id
        ? "This is the same run twice. A change can show only between two runs of one suite."
        : "",
      sameMachine ? "" : "These runs are from different hardware, which may itself change a ratio.",
      before.quick === after.quick ? "" : "One of these is a reduced run.",
      unpaired ? `Measurements in only one of the runs, left out: ${unpaired}.` : "",
    ];
  }

  async function show() {
    const search = location.search;
    try {
      const [before, after] = await Promise.all(
        selects.map(async (select) => {
          const id =
            new URLSearchParams(search).get(select.name) ?? form.dataset[select.name] ?? "";
          select.value = id;
          if (select.selectedIndex < 0)
            throw new Error(`There is no run "${id}". Choose one for ${select.name}.`);
          return load(id);
        }),
      );
      // A later choice may have overtaken this one.
      if (search === location.search) {
        element("status").textContent = compare(before, after).filter(Boolean).join(" ");
      }
    } catch (error) {
      element("comparison").hidden = true;
      element("status").textContent = /** @type {Error} */ (error).message;
    }
  }

  function choose() {
    const chosen = selects
      .filter((select) => select.value)
      .map((select) => [select.name, select.value]);
    history.pushState(null, "", `?${new URLSearchParams(chosen)}`);
    show();
  }

  form.addEventListener("change", choose);
  element("swap").addEventListener("click", () => {
    [selects[0].value, selects[1].value] = [selects[1].value, selects[0].value];
    choose();
  });
  addEventListener("popstate", show);
  form.hidden = false;
  show();
})();
