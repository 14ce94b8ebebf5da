// Rows as DOM: a table that renders only what is in view, the columns of each table, and a row's detail.
// Text enters the page only as text nodes, so names and output can never become markup.

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {number} width the least, in pixels
 * @property {(item: T) => string | Node} cell
 * @property {boolean} [isNumber] aligned to the right, and never wider than `width`
 * @property {Field} [field] what a click on the title sorts by
 */

const ROW_HEIGHT = 28;
/** Rendered beyond each edge, so that a quick scroll shows no gap. */
const SPARE_HEIGHT = 8 * ROW_HEIGHT;

/** @param {string} tag @param {string} className @param {(string | Node)[]} children */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} role @param {string} className @param {(string | Node)[]} children */
function withRole(role, className, ...children) {
  return Object.assign(element("div", className, ...children), { role });
}

/** @param {string} [word] decides the tone @param {string} [text] */
function badge(word, text = word) {
  return word && text ? element("span", `badge ${toneOf(word)}`, text) : "";
}

/** @template T */
class Table {
  /** @type {T[]} */ items = [];
  /** @type {Column<T>[]} */ columns = [];
  head = withRole("rowgroup", "table-head");
  body = withRole("rowgroup", "table-body");

  /** @param {HTMLElement} viewport */
  constructor(viewport) {
    this.viewport = Object.assign(viewport, { className: "table", role: "table", tabIndex: 0 });
    viewport.style.setProperty("--row-height", `${ROW_HEIGHT}px`);
    viewport.append(this.head, this.body);
    viewport.addEventListener("scroll", () => this.render());
    new ResizeObserver(() => this.render()).observe(viewport);
  }

  /** @param {Column<T>[]} columns */
  setColumns(columns) {
    this.columns = columns;
    const tracks = columns.map(({ width, isNumber }) => (isNumber ? `${width}px` : `minmax(${width}px, ${width}fr)`));
    this.viewport.style.setProperty("--columns", tracks.join(" "));
    this.viewport.style.setProperty("--least-width", `${columns.reduce((sum, { width }) => sum + width, 0)}px`);
    const titles = columns.map(({ title, isNumber }) => withRole("columnheader", isNumber ? "number" : "", title));
    this.head.replaceChildren(withRole("row", "", ...titles));
    return titles;
  }

  /** @param {T[]} items */
  show(items) {
    this.items = items;
    this.viewport.ariaRowCount = String(items.length + 1);
    this.body.style.paddingTop = "0";
    this.body.style.height = `${items.length * ROW_HEIGHT}px`;
    this.viewport.scrollTop = 0;
    this.render();
  }

  render() {
    const { scrollTop, clientHeight } = this.viewport;
    const indexes = visibleIndexes(scrollTop - SPARE_HEIGHT, clientHeight + 2 * SPARE_HEIGHT, ROW_HEIGHT, this.items.length);
    this.body.style.paddingTop = `${(indexes[0] ?? 0) * ROW_HEIGHT}px`;
    this.body.replaceChildren(...indexes.map((index) => this.renderLine(index)));
  }

  /** @param {number} index */
  renderLine(index) {
    const cells = this.columns.map(({ cell, isNumber }) => {
      const node = withRole("cell", isNumber ? "number" : "", cell(this.items[index]));
      node.title = node.textContent; // The column may be too narrow for it.
      return node;
    });
    return Object.assign(withRole("row", "", ...cells), { ariaRowIndex: String(index + 2) });
  }
}

/** The table of all rows, which can also be sorted and chosen from. @extends {Table<Row>} */
class RowList extends Table {
  /** @type {Row | undefined} */ #chosen;

  /**
   * @param {HTMLElement} viewport @param {Column<Row>[]} columns
   * @param {{onSort: (field: Field) => void, onChoose: (row: Row) => void, onOpen: () => void}} actions
   */
  constructor(viewport, columns, actions) {
    super(viewport);
    this.actions = actions;
    viewport.role = "grid";
    viewport.addEventListener("keydown", (event) => this.#handleKey(event));
    this.titles = this.setColumns(columns);
    columns.forEach(({ title, field }, index) => {
      const button = element("button", "", title);
      button.addEventListener("click", () => field && actions.onSort(field));
      this.titles[index].replaceChildren(button);
    });
  }

  /** @param {Field | undefined} field @param {boolean} isDescending */
  markSorted(field, isDescending) {
    const order = isDescending ? "descending" : "ascending";
    this.columns.forEach((column, index) => (this.titles[index].ariaSort = column.field === field ? order : null));
  }

  /** @param {Row} [row] */
  choose(row) {
    this.#chosen = row;
    this.render();
  }

  /** @override @param {number} index */
  renderLine(index) {
    const row = this.items[index];
    const line = super.renderLine(index);
    line.dataset.case = row.case;
    line.ariaSelected = String(row === this.#chosen);
    line.addEventListener("click", () => {
      this.actions.onChoose(row);
      if (isFailure(row)) this.actions.onOpen();
    });
    return line;
  }

  /** @param {KeyboardEvent} event */
  #handleKey(event) {
    const { viewport, items } = this;
    if (event.target !== viewport || !items.length) return;
    if (event.key === "Enter") return this.actions.onOpen();
    const page = Math.floor(viewport.clientHeight / ROW_HEIGHT) - 1;
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page, Home: -Infinity, End: Infinity };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (!step) return;
    event.preventDefault();
    const index = clamp((this.#chosen ? items.indexOf(this.#chosen) : -1) + step, 0, items.length - 1);
    viewport.scrollTop = clamp(viewport.scrollTop, (index + 2) * ROW_HEIGHT - viewport.clientHeight, index * ROW_HEIGHT);
    this.actions.onChoose(items[index]);
  }
}

/** @param {Row[]} rows @returns {Column<Row>[]} the columns that some row has a value for */
function rowColumns(rows) {
  /** @type {(Column<Row> & {field: Field})[]} */
  const columns = [
    { field: "problem", title: "Problem", width: 105, cell: (row) => row.problem },
    { field: "solver", title: "Solver", width: 130, cell: (row) => row.solver },
    { field: "case", title: "Case", width: 125, cell: (row) => row.case },
    { field: "verdict", title: "Verdict", width: 105, cell: (row) => badge(row.verdict) },
    { field: "change", title: "Change", width: 115, cell: (row) => badge(row.change) },
    { field: "cpu_ms", title: "CPU", width: 82, isNumber: true, cell: (row) => formatTime(row.cpu_ms) },
    { field: "wall_ms", title: "Wall", width: 82, isNumber: true, cell: (row) => formatTime(row.wall_ms) },
    { field: "instructions", title: "Instructions", width: 125, isNumber: true, cell: (row) => (row.instructions === undefined ? "" : formatCount(row.instructions)) },
    { field: "memory_kib", title: "Memory", width: 86, isNumber: true, cell: (row) => formatMemory(row.memory_kib) },
    { field: "input_bytes", title: "Input", width: 82, isNumber: true, cell: (row) => formatBytes(row.input_bytes) },
    { field: "exit", title: "Exit", width: 76, isNumber: true, cell: (row) => row.exit ?? "" },
    { field: "score", title: "Score", width: 68, isNumber: true, cell: (row) => String(row.score ?? "") },
    { field: "message", title: "Message", width: 200, cell: (row) => row.message ?? "" },
  ];
  return columns.filter(({ field }) => rows.some((row) => row[field] !== undefined));
}

/** @param {Map<string, number>} counts */
function verdictBadges(counts) {
  return element("span", "", ...[...counts].map(([verdict, count]) => badge(verdict, `${formatCount(count)} ${verdict}`)));
}

/** @type {Column<Variant>[]} */
const VARIANT_COLUMNS = [
  { title: "Variant", width: 140, cell: ({ name }) => name },
  { title: "Verdicts", width: 220, cell: ({ verdicts }) => verdictBadges(verdicts) },
  { title: "Total CPU", width: 90, isNumber: true, cell: ({ totalMs }) => formatTime(totalMs) },
  { title: "Slowest", width: 90, isNumber: true, cell: ({ slowest }) => formatTime(slowest?.cpu_ms) },
  { title: "On case", width: 100, cell: ({ slowest }) => slowest?.case ?? "" },
  { title: "Peak memory", width: 100, isNumber: true, cell: ({ peakKib }) => formatMemory(peakKib) },
  { title: "Expected", width: 85, cell: ({ rows }) => rows[0].expected ?? "" },
  { title: "Outcome", width: 115, cell: ({ outcome }) => badge(outcome) },
];

/** @param {Row[]} rows of one problem @returns {Column<Variant>[]} none where it has no scores */
function scoreColumns(rows) {
  const scored = rows.find((row) => row.group !== undefined || row.total_score !== undefined);
  if (!scored) return [];
  /** @param {string} name @param {number | undefined} most @param {(rows: Row[]) => number | undefined} scoreOf @returns {Column<Variant>} */
  const column = (name, most, scoreOf) => {
    const title = most === undefined ? name : `${name} (${formatScore(most)})`;
    return { title, width: 30 + 8 * title.length, isNumber: true, cell: (variant) => formatScore(scoreOf(variant.rows)) };
  };
  const groups = [...groupBy(rows, (row) => row.group ?? "")].filter(([name]) => name);
  return [
    { title: "Variant", width: 200, cell: ({ name }) => name },
    ...groups.map(([name, [first]]) =>
      column(name.replace(/^secret\//, ""), first.group_max, (own) => own.find((row) => row.group === name)?.group_score)),
    column("Total", scored.total_max, (own) => own[0].total_score),
  ];
}

/** @param {Ratio[]} ratios @returns {Column<Ratio>[]} */
function ratioColumns(ratios) {
  // The axis is logarithmic and symmetric, so that half and double lie equally far from 1.
  const extent = ratios.flatMap(({ ratio, low, high }) => [ratio, low, high])
    .reduce((/** @type {number} */ most, value) => Math.max(most, Math.abs(Math.log(value || 1))), 0.05);
  return [
    { title: "Variant", width: 120, cell: ({ solver }) => solver },
    { title: "Reference", width: 120, cell: ({ reference }) => reference },
    { title: "Ratio", width: 80, isNumber: true, cell: ({ ratio }) => formatRatio(ratio) },
    { title: "Interval", width: 150, isNumber: true, cell: formatInterval },
    { title: "Less than the reference to the left, more to the right", width: 320, cell: (ratio) => intervalBar(ratio, extent) },
    { title: "Conclusion", width: 90, cell: ({ conclusion }) => badge(conclusion) },
  ];
}

/** @param {{low?: number, high?: number}} bounds */
function formatInterval({ low, high }) {
  return low === undefined && high === undefined ? "none" : `${formatRatio(low)} to ${formatRatio(high)}`;
}

/** @param {Ratio} ratio @param {number} extent the logarithm at the axis's end */
function intervalBar({ ratio, low, high, conclusion }, extent) {
  /** @param {number} value */
  const percent = (value) => clamp(50 + (50 * Math.log(value)) / extent, 0, 100);
  const bar = element("div", `interval ${toneOf(conclusion)}`);
  if (low !== undefined || high !== undefined) {
    const range = bar.appendChild(element("span", "range"));
    range.style.left = `${percent(low ?? 0)}%`;
    range.style.right = `${100 - percent(high ?? Infinity)}%`;
  }
  if (ratio !== undefined) bar.appendChild(element("span", "estimate")).style.left = `${percent(ratio)}%`;
  return bar;
}

/** @param {Row} row @returns {(string | Node)[]} */
function detailParts(row) {
  const { diff = [], dialogue = [], input = [], output = [], stderr = [], hint, repeat } = row.detail ?? {};
  /** @param {string} text */
  const plainLine = (text) => element("span", "", text);
  return [
    row.message ? element("p", "", row.message) : "",
    element("p", "muted", rowFacts(row)),
    row.unmet ? element("p", "", element("strong", "", "Not as expected: "), `${row.solver} ${row.unmet}`) : "",
    hint ? element("p", "", element("strong", "", "Hint: "), hint) : "",
    excerpt("Diff: − answer, + output", diffLines(diff), "half"),
    excerpt("Interaction: < to the solver, > from it", dialogue.map(plainLine), "half"),
    excerpt("Output", output.map(plainLine), "half"),
    excerpt("Input", input.map(plainLine), "half"),
    excerpt("Standard error", stderr.map(plainLine)),
    excerpt("To repeat", repeat ? [plainLine(repeat)] : []),
  ];
}

/** @param {Row} row */
function rowFacts(row) {
  return [
    ["CPU", formatTime(row.cpu_ms)], ["wall", formatTime(row.wall_ms)], ["memory", formatMemory(row.memory_kib)],
    ["exit", row.exit], ["score", row.score], ["expected", row.expected], ["change", row.change],
    ["skipped:", row.skip_cause], ["host", row.host],
  ].filter(([, value]) => (value ?? "") !== "").map((fact) => fact.join(" ")).join(" · ");
}

/** @param {DiffLine[]} diff */
function diffLines(diff) {
  const digits = diff.reduce((most, { line }) => Math.max(most, String(line ?? "").length), 0);
  return diff.map(({ sign, line, text }) => {
    const tone = sign === "-" ? "good" : sign === "+" ? "bad" : "";
    return element("span", tone, `${sign} ${String(line ?? "").padStart(digits)} │ ${text}`);
  });
}

/** @param {string} title @param {Node[]} lines */
function excerpt(title, lines, className = "") {
  return lines.length ? element("div", className, element("h3", "", title), element("pre", "", ...lines)) : "";
}
