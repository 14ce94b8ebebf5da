// The list of rows. It shows a page at a time, with the chosen row's detail under that row.

const LIST_ROWS = 25;

/** The columns that the list can have: the name, the title and the role of each. */
const LIST_COLUMNS = [
  ["verdict", "verdict", "verdict"], ["problem", "problem", "name"], ["solver", page.solver_noun, "name"],
  ["case", "case", "name"], ["cpu", "CPU time", "number"], ["memory", "memory", "number"],
  ["instructions", "instructions", "number"], ["score", "score", "number"], ["relative", "relative", "number"],
  ["change", "change", "text"], ["message", "message", "text"],
];

class RowList {
  /** @type {number[]} The rows that pass the filters, in order. */
  rows = [];
  /** @type {number | undefined} */
  chosen;
  columns = LIST_COLUMNS;
  head = element("tr", "");
  body = element("tbody", "");
  pager = new Pager("rows", LIST_ROWS, () => this.onTurn());

  /**
   * @param {HTMLElement} holder
   * @param {{onChoose: (row: number | undefined) => void, onSort: (column: string) => void}} actions
   */
  constructor(holder, actions) {
    this.actions = actions;
    holder.append(element("table", "list", element("thead", "", this.head), this.body), this.pager.node);
    this.body.addEventListener("click", (event) => this.onClick(event));
    this.body.addEventListener("keydown", (event) => this.onKey(event));
  }

  /** @param {number[]} rows all that the filters choose from @param {boolean} hasSeveralProblems */
  setColumns(rows, hasSeveralProblems) {
    this.columns = LIST_COLUMNS.filter(([name]) => {
      if (name === "problem") return hasSeveralProblems;
      // A case that scores all or nothing has its verdict to say so.
      if (name === "relative") return rows.some((row) => ![undefined, 0, 1].includes(numberOf(name, row)));
      return rows.some((row) => textOf(name, row));
    });
    this.head.replaceChildren(...this.columns.map(([name, title, role]) => {
      const cell = element("th", `is-${role}`, button(title, () => this.actions.onSort(name)));
      cell.dataset.column = name;
      return cell;
    }));
  }

  /** @param {string} column @param {boolean} isDescending */
  markSorted(column, isDescending) {
    const order = isDescending ? "descending" : "ascending";
    for (const cell of this.head.cells) cell.ariaSort = cell.dataset.column === column ? order : null;
  }

  /** @param {number[]} rows @param {number | undefined} chosen */
  show(rows, chosen) {
    const position = chosen === undefined ? -1 : rows.indexOf(chosen);
    this.rows = rows;
    this.chosen = position < 0 ? undefined : chosen;
    this.pager.goTo(Math.max(position, 0), rows.length);
    this.draw();
  }

  /** @param {number[]} shown */
  draw(shown = this.pager.shownOf(this.rows)) {
    const lines = document.createDocumentFragment();
    for (const row of shown) {
      lines.append(this.line(row));
      if (row === this.chosen) lines.append(this.wideLine("detail-line", detailElement(row, false)));
    }
    if (!shown.length) lines.append(this.wideLine("no-rows", "No row passes these filters."));
    this.body.replaceChildren(lines);
    const first = this.body.querySelector("[aria-expanded=true]") ?? this.body.querySelector("button");
    first?.setAttribute("tabindex", "0");
  }

  /** @param {number} row */
  line(row) {
    const line = element("tr", row === this.chosen ? "is-chosen" : "");
    line.dataset.row = String(row);
    for (const [name, , role] of this.columns) {
      const cell = element("td", `is-${role}`, this.content(row, name, role));
      cell.dataset.column = name;
      line.append(cell);
    }
    return line;
  }

  /** @param {number} row @param {string} name @param {string} role */
  content(row, name, role) {
    const text = textOf(name, row);
    if (role === "name") return nameElement(name === "problem" ? titleOf(text) : text);
    if (role === "text") return text && sentence(text);
    if (role === "number") return text;
    const opener = element("button", "", verdictBadge(row));
    opener.type = "button";
    opener.tabIndex = -1;
    opener.ariaExpanded = String(row === this.chosen);
    opener.ariaLabel = `${text}: ${textOf("solver", row)} on case ${textOf("case", row)}`;
    return opener;
  }

  /** @param {string} className @param {Child} content */
  wideLine(className, content) {
    const cell = element("td", "", content);
    cell.colSpan = this.columns.length;
    return element("tr", className, cell);
  }

  /** @param {number} row */
  lineOf(row) {
    return this.body.querySelector(`tr[data-row="${row}"]`);
  }

  /** @param {number} row which becomes the list's one stop for the Tab key */
  focus(row) {
    this.body.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
    const opener = this.lineOf(row)?.querySelector("button");
    opener?.setAttribute("tabindex", "0");
    opener?.focus({ preventScroll: true });
  }

  /** @param {number} row one of the listed rows @param {boolean} isOpen */
  setOpen(row, isOpen) {
    const topBefore = this.lineOf(row)?.getBoundingClientRect().top;
    this.chosen = isOpen ? row : undefined;
    this.pager.goTo(this.rows.indexOf(row));
    this.draw();
    // A detail above the row may have closed. The row must stay under the pointer.
    const topAfter = this.lineOf(row)?.getBoundingClientRect().top;
    if (topBefore !== undefined && topAfter !== undefined) scrollBy(0, topAfter - topBefore);
    this.focus(row);
    this.revealChosen();
    this.actions.onChoose(this.chosen);
  }

  revealChosen() {
    const line = this.body.querySelector(".is-chosen");
    if (line?.nextElementSibling) reveal(line, line.nextElementSibling);
  }

  /** Opens the first listed failure after the chosen row, and starts again after the last. */
  openNextFailure() {
    const after = this.chosen === undefined ? -1 : this.rows.indexOf(this.chosen);
    const next = this.rows.slice(after + 1).find(isFailure) ?? this.rows.find(isFailure);
    if (next !== undefined) this.setOpen(next, true);
  }

  onTurn() {
    this.draw();
    this.head.scrollIntoView({ block: "nearest" });
  }

  /** @param {EventTarget | null} target */
  rowAt(target) {
    const line = target instanceof Element ? target.closest("tr") : null;
    return line?.dataset.row ? Number(line.dataset.row) : undefined;
  }

  /** @param {MouseEvent} event */
  onClick(event) {
    const row = this.rowAt(event.target);
    // A drag that selects text ends in a click too.
    const isSelecting = event.detail === 1 && getSelection()?.isCollapsed === false;
    if (row !== undefined && !isSelecting) this.setOpen(row, row !== this.chosen);
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const row = this.rowAt(event.target);
    if (row === undefined) return;
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -LIST_ROWS, PageDown: LIST_ROWS, Home: -Infinity, End: Infinity };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (event.key === "Escape") this.setOpen(row, false);
    if (step === undefined) return;
    event.preventDefault();
    const position = clamp(this.rows.indexOf(row) + step, 0, this.rows.length - 1);
    if (!this.pager.shows(position)) {
      this.pager.goTo(position);
      this.draw();
    }
    this.focus(this.rows[position]);
    this.lineOf(this.rows[position])?.scrollIntoView({ block: "nearest" });
  }
}

