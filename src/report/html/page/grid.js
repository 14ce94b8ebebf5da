// One problem's solvers against its cases, coloured by verdict, time or score.

const GRID_SOLVERS = 30;
/** A page has the cases that fit. On a phone it has this many, and scrolls sideways. */
const FEWEST_GRID_CASES = 20;
/** The pixels of the space around a cell's text, between cells, and of a cell's width. */
const CELL_PADDING = 10;
const CELL_GAP = 2;
const USUAL_CELL = 28;
const NARROWEST_CELL = 18;

/** What a cell's colour can show: the column that decides its shade, and the one that it prints. */
const GRID_COLOURS = new Map([
  ["verdict", { shade: "verdict", text: "verdict" }],
  ["time", { shade: "cpu", text: "cpu" }],
  ["score", { shade: "relative", text: "score" }],
]);
const VERDICT_SIGNS = new Map(Object.entries({ AC: "✓", UNCHECKED: "?", SKIP: "–" }));
const GRID_STEPS = new Map(Object.entries({ ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }));

/** @param {string} verdict */
function signOf(verdict) {
  return VERDICT_SIGNS.get(verdict) ?? verdict[0];
}

/** @param {string[]} texts @returns {number} the width of the one with the most letters */
function widestOf(texts) {
  return widthOf(texts.reduce((longest, text) => (text.length > longest.length ? text : longest), ""));
}

class Grid {
  holder = element("div", "scrolls");
  legend = element("p", "legend");
  detail = element("div", "grid-detail");
  solverPager = new Pager(`${page.solver_noun}s`, GRID_SOLVERS, () => this.draw());
  casePager = new Pager("cases", FEWEST_GRID_CASES, () => this.draw());
  /** @type {Map<string, Map<string, number>>} The row of each solver and case. */
  rowsBySolver = new Map();
  /** @type {number | undefined} */
  chosen;
  drawnWidth = 0;

  /**
   * @param {GridBlock} block @param {string} problem @param {string | null} colour the one in the address
   * @param {{onChoose: (row: number) => void, onColour: (colour: string) => void}} actions
   */
  constructor(block, problem, colour, actions) {
    this.actions = actions;
    this.rows = filterRows(ALL_ROWS, { problem });
    for (const row of this.rows) {
      const own = this.rowsBySolver.get(textOf("solver", row)) ?? new Map();
      this.rowsBySolver.set(textOf("solver", row), own.set(textOf("case", row), row));
    }
    this.cases = distinctTexts(this.rows, "case").map(([name]) => name);
    this.solverPager.node.classList.add("only-on-screen");
    this.solverPager.goTo(0, this.rowsBySolver.size);
    this.casePager.goTo(0, this.cases.length);

    const offered = [...GRID_COLOURS].filter(([, { shade }]) => this.rows.some((row) => textOf(shade, row))).map(([name]) => name);
    this.colour = [colour, block.colour].find((name) => name !== null && offered.includes(name)) ?? "verdict";
    this.colourButtons = offered.map((name) => button(name, () => this.setColour(name)));
    const footer = element("div", "grid-footer", this.legend, this.solverPager.node, this.casePager.node);
    this.node = card(block.title, this.holder, footer, this.detail);
    this.node.id = "grid";
    if (offered.length > 1) {
      const choice = element("div", "choice", ...this.colourButtons);
      choice.role = "group";
      choice.ariaLabel = "Colour by";
      this.node.firstElementChild?.append(element("div", "colour-by", element("span", "muted", "Colour by"), choice));
    }
    this.holder.addEventListener("click", (event) => this.choose(event.target));
    this.holder.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {string} colour */
  setColour(colour) {
    this.colour = colour;
    this.draw();
    this.actions.onColour(colour);
  }

  fit() {
    if (this.holder.clientWidth !== this.drawnWidth) this.draw();
  }

  /** @param {boolean} isWhole whether it has every solver, and not a page of them */
  draw(isWhole = false) {
    this.drawnWidth = this.holder.clientWidth;
    for (const choice of this.colourButtons) choice.ariaPressed = String(choice.textContent === this.colour);
    const solvers = isWhole ? [...this.rowsBySolver] : this.solverPager.shownOf([...this.rowsBySolver]);
    const namesWidth = Math.min(this.drawnWidth * 0.4, widestOf([...this.rowsBySolver.keys()]));
    const cellsWidth = this.drawnWidth - namesWidth - 16;
    this.casePager.resize(Math.max(FEWEST_GRID_CASES, Math.floor(cellsWidth / (NARROWEST_CELL + CELL_GAP))));
    const cases = this.casePager.shownOf(this.cases);
    const shades = this.shades();
    const textColumn = GRID_COLOURS.get(this.colour)?.text ?? "";
    // Cells have their whole text, and cases' names are written across, as far as the width allows.
    const room = Math.max(cellsWidth / Math.min(this.cases.length, this.casePager.size) - CELL_GAP, NARROWEST_CELL);
    const textWidth = widestOf(distinctTexts(this.rows, textColumn).map(([text]) => text));
    const hasTexts = textWidth + CELL_PADDING <= room;
    const isTurned = widestOf(cases) + CELL_PADDING > room;

    const titles = cases.map((name) => element("th", "", element("span", "", name)));
    const body = element("tbody", "");
    for (const [solver, rows] of solvers) {
      const name = element("th", "", nameElement(solver));
      name.scope = "row";
      const cells = cases.map((own) => this.cell(rows.get(own), shades, hasTexts ? textColumn : ""));
      body.append(element("tr", "", name, ...cells));
    }
    const table = element("table", "grid", element("thead", isTurned ? "is-turned" : "", element("tr", "", element("td", ""), ...titles)), body);
    const widest = Math.max(hasTexts ? textWidth : 0, isTurned ? 0 : widestOf(cases));
    table.style.setProperty("--cell-width", `${Math.min(Math.max(widest + CELL_PADDING, USUAL_CELL), room)}px`);
    table.role = "grid";
    table.ariaLabel = "The arrow keys choose a cell, and Enter shows its detail.";
    this.holder.replaceChildren(table);
    const first = this.holder.querySelector("[aria-selected=true]") ?? this.holder.querySelector("[data-row]");
    first?.setAttribute("tabindex", "0");
    this.drawLegend(shades, hasTexts);
  }

  /**
   * The rows with the palest and the darkest shade, and each row's shade from 0 to 1.
   * @returns {{palest: number, darkest: number, of: (row: number) => number | undefined} | undefined}
   */
  shades() {
    const column = GRID_COLOURS.get(this.colour)?.shade ?? "";
    /** @param {number} row */
    const valueOf = (row) => {
      const number = numberOf(column, row);
      // A failure keeps its verdict's colour, and partial points are no failure here.
      if (number === undefined || (isFailure(row) && textOf("verdict", row) !== "PARTIAL")) return undefined;
      return column === "cpu" ? Math.log(number + 1) : number;
    };
    const shaded = sortRows(this.rows.filter((row) => valueOf(row) !== undefined), column, false);
    if (!shaded.length) return undefined;
    const [palest, darkest] = [shaded[0], shaded[shaded.length - 1]];
    const [least, most] = [Number(valueOf(palest)), Number(valueOf(darkest))];
    /** @param {number} row */
    const of = (row) => {
      const value = valueOf(row);
      if (value === undefined) return undefined;
      return most > least ? (value - least) / (most - least) : 1;
    };
    return { palest, darkest, of };
  }

  /** @param {number | undefined} row @param {ReturnType<Grid["shades"]>} shades @param {string} textColumn */
  cell(row, shades, textColumn) {
    if (row === undefined) return element("td", "");
    const shade = shades?.of(row);
    const verdict = textOf("verdict", row);
    const node = shade === undefined
      ? element("td", textOf("tone", row), textColumn ? verdict : signOf(verdict))
      : element("td", `shade by-${this.colour}`, textOf(textColumn, row));
    if (shade !== undefined) node.style.setProperty("--shade", shade.toFixed(3));
    const facts = ["verdict", "cpu", "score"].map((name) => textOf(name, row)).filter(Boolean);
    node.title = `${textOf("solver", row)} on case ${textOf("case", row)}: ${facts.join(", ")}`;
    node.ariaLabel = facts.join(", ");
    node.dataset.row = String(row);
    node.tabIndex = -1;
    if (row === this.chosen) node.ariaSelected = "true";
    return node;
  }

  /** @param {ReturnType<Grid["shades"]>} shades @param {boolean} hasTexts whether cells spell out their verdicts */
  drawLegend(shades, hasTexts) {
    const keys = new Map();
    if (shades) {
      const column = GRID_COLOURS.get(this.colour)?.shade ?? "";
      const noun = column === "cpu" ? "CPU time" : "relative score";
      const ramp = element("span", `ramp by-${this.colour}`);
      keys.set("", element("span", "key", `${noun} ${textOf(column, shades.palest)}`, ramp, textOf(column, shades.darkest)));
    }
    for (const row of this.rows) {
      const [verdict, failure] = [textOf("verdict", row), textOf("failure", row)];
      const kind = failure === "expected" || failure === "known" ? `${failure} failure` : "";
      const words = [hasTexts ? "" : verdict, kind].filter(Boolean).join(", ");
      if (!words || keys.has(words) || shades?.of(row) !== undefined) continue;
      const sign = element("span", `sign ${textOf("tone", row)}`, hasTexts ? "" : signOf(verdict));
      keys.set(words, element("span", "key", sign, words));
    }
    this.legend.replaceChildren(...keys.values());
  }

  /** @param {EventTarget | null} cell */
  choose(cell) {
    if (!(cell instanceof HTMLElement) || !cell.dataset.row) return;
    this.chosen = Number(cell.dataset.row);
    this.holder.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    cell.ariaSelected = "true";
    this.focus(cell);
    this.detail.replaceChildren(detailElement(this.chosen, true));
    this.actions.onChoose(this.chosen);
    reveal(cell, this.detail);
  }

  /** @param {HTMLElement} cell which becomes the grid's one stop for the Tab key */
  focus(cell) {
    this.holder.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
    cell.focus();
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const cell = event.target;
    if (!(cell instanceof HTMLTableCellElement) || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = GRID_STEPS.get(event.key);
    if (step) {
      const line = /** @type {HTMLTableRowElement} */ (cell.parentElement);
      const next = cell.closest("tbody")?.rows[line.sectionRowIndex + step[0]]?.cells[cell.cellIndex + step[1]];
      if (next?.tagName === "TD") this.focus(next);
    } else if (event.key === "Enter" || event.key === " ") {
      this.choose(cell);
    } else {
      return;
    }
    event.preventDefault();
  }
}

