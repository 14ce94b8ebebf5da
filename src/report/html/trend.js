// A history: a chart of each solver's ratio over the commits, above the list of those commits.

const TREND_HEIGHT = 280;
const TREND_MARGIN = { left: 54, right: 16, top: 14, bottom: 26 };
/** The steps that get their commit's subject in the chart. */
const NOTABLE_STEPS = ["slower", "faster", "breaks", "fixes"];
const MOST_LABELS = 4;
const LABEL_HEIGHT = 16;

/** @param {string} tag @param {Record<string, string | number>} attributes @param {(string | Node)[]} children */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {Version} version */
const commitTitle = ({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`;

/** A linear axis with round ticks that covers the values. @param {number[]} values @param {number} start @param {number} end @returns {Scale} */
function ratioScale(values, start, end) {
  const [least, most] = [Math.min(0.99, ...values), Math.max(1.01, ...values)];
  const power = 10 ** Math.floor(Math.log10((most - least) / 4));
  const step = power * ([1, 2, 5].find((factor) => (most - least) / (power * factor) <= 6) ?? 10);
  const [first, last] = [Math.floor(least / step), Math.ceil(most / step)];
  return {
    ticks: Array.from({ length: last - first + 1 }, (_, index) => (first + index) * step),
    place: (value) => start + ((value / step - first) / (last - first)) * (end - start),
  };
}

/** @param {Version[]} versions one solver's, the oldest first @param {number} width */
function trendChart(versions, width) {
  const notable = versions.filter(({ step }) => NOTABLE_STEPS.includes(step ?? ""));
  const labelled = notable.slice(0, MOST_LABELS);
  const timed = versions.flatMap((version) => {
    const { ratio, low = ratio, high = ratio } = version;
    return ratio === undefined ? [] : [{ ...version, ratio, low: Number(low), high: Number(high) }];
  });
  const [left, right] = [TREND_MARGIN.left, width - TREND_MARGIN.right];
  const [top, bottom] = [TREND_MARGIN.top + labelled.length * LABEL_HEIGHT, TREND_HEIGHT - TREND_MARGIN.bottom];
  const [first, last] = [versions[0], versions[versions.length - 1]];
  /** @param {Version} version */
  const xOf = ({ number }) => left + ((number - first.number) / Math.max(1, last.number - first.number)) * (right - left);
  const y = ratioScale(timed.flatMap(({ low, high }) => [low, high]), bottom, top);

  const chart = shape("svg", { class: "trend", width, height: TREND_HEIGHT, role: "img", "aria-label": "The ratio at each commit. The list below has the numbers." });
  for (const tick of y.ticks) {
    chart.append(shape("line", { class: "rule", x1: left, x2: right, y1: y.place(tick), y2: y.place(tick) }));
    chart.append(shape("text", { x: left - 8, y: y.place(tick) + 4, "text-anchor": "end" }, `${Number(tick.toFixed(3))}×`));
  }
  for (const [version, anchor] of /** @type {const} */ ([[first, "start"], [last, "end"]])) {
    chart.append(shape("text", { x: xOf(version), y: bottom + 18, "text-anchor": anchor }, `${version.commit.slice(0, 7)}, ${version.date.slice(0, 10)}`));
  }
  const highs = timed.map((version) => `${xOf(version)},${y.place(version.high)}`);
  const lows = timed.map((version) => `${xOf(version)},${y.place(version.low)}`);
  chart.append(shape("polygon", { class: "band", points: [...highs, ...lows.reverse()].join(" ") }));
  chart.append(shape("polyline", { points: timed.map((version) => `${xOf(version)},${y.place(version.ratio)}`).join(" ") }));
  for (const version of notable) {
    const [x, line, tone] = [xOf(version), labelled.indexOf(version), toneOf(version.step ?? "")];
    const labelY = TREND_MARGIN.top + line * LABEL_HEIGHT;
    chart.append(shape("line", { class: `mark ${tone}`, x1: x, x2: x, y1: line < 0 ? top : labelY - 9, y2: bottom }));
    if (line < 0) continue;
    const isLeftHalf = x < width / 2;
    const letters = [...`${version.step}: ${commitTitle(version)}`];
    const room = Math.floor(((isLeftHalf ? width - x : x) - 12) / 6.8);
    const text = letters.length > room ? `${letters.slice(0, room - 1).join("")}…` : letters.join("");
    chart.append(shape("text", { class: `label ${tone}`, x: x + (isLeftHalf ? 5 : -5), y: labelY, "text-anchor": isLeftHalf ? "start" : "end" }, text));
  }
  for (const version of timed) {
    const tooltip = shape("title", {}, `${commitTitle(version)}: ${formatRatio(version.ratio)}`);
    chart.append(shape("circle", { cx: xOf(version), cy: y.place(version.ratio), r: 3.5 }, tooltip));
  }
  return chart;
}

/** @type {Column<Version>[]} */
const VERSION_COLUMNS = [
  { title: "Commit", width: 80, isNumber: true, cell: ({ commit }) => commit.slice(0, 7) },
  { title: "Date", width: 95, isNumber: true, cell: ({ date }) => date.slice(0, 10) },
  { title: "Subject", width: 240, cell: ({ subject }) => subject },
  { title: "Ratio", width: 80, isNumber: true, cell: ({ ratio }) => (ratio === undefined ? "" : formatRatio(ratio)) },
  { title: "Interval", width: 150, isNumber: true, cell: (version) => (version.ratio === undefined ? "" : formatInterval(version)) },
  { title: "Failures", width: 80, isNumber: true, cell: ({ failures }) => String(failures ?? "not built") },
  { title: "Step", width: 90, isNumber: true, cell: ({ step }) => badge(step) },
];

/** @param {HTMLElement} section @param {Version[]} history one problem's */
function renderHistory(section, history) {
  section.hidden = !history.length;
  section.replaceChildren();
  for (const [solver, versions] of groupBy(history, (version) => version.solver)) {
    const title = element("h2", "", `${[versions[0].problem, solver].filter((name) => name !== ".").join(" · ")}: ${METRIC_NOUNS[versions[0].metric]} relative to its first version`);
    const list = element("div", "");
    section.append(title, list);
    title.after(trendChart(versions, list.clientWidth));
    /** @type {Table<Version>} */
    const table = new Table(list);
    table.setColumns(VERSION_COLUMNS);
    table.show(versions);
  }
}
