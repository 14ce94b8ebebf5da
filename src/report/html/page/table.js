// The tables and lists of notes that Rust has worded.

/** A longer table or list shows only this many items at first. */
const FIRST_ITEMS = 15;
/** Fewer items than this are not worth a button. */
const FEWEST_HIDDEN_ITEMS = 10;

/** @param {Cell} cell @returns {Child} */
function cellContent(cell) {
  if (typeof cell === "string") return cell;
  if ("link" in cell) return linkElement(cell.link, nameElement(cell.text));
  if ("badges" in cell) return element("span", "badges", ...cell.badges.map(badgeElement));
  if ("bar" in cell) return barElement(cell.bar);
  return element("span", "", ...cell.cells.flatMap((item) => [", ", cellContent(item)]).slice(1));
}

/** @param {Bar} bar */
function barElement({ length, tone, bounds, mark }) {
  /** @param {string} className @param {number} start @param {number} end */
  const part = (className, start, end) => {
    const node = element("span", className);
    node.style.left = `${start * 100}%`;
    node.style.width = `${(end - start) * 100}%`;
    return node;
  };
  const node = element("span", "bar");
  // The numbers are in the cells beside it.
  node.ariaHidden = "true";
  if (length > 0) node.append(part(`bar-fill ${tone}`, 0, length));
  if (mark !== undefined) node.append(part("bar-mark", mark, mark));
  if (bounds) node.append(part("bar-bounds", ...bounds));
  return node;
}

/**
 * Fills a parent with the first items. Returns a button that adds the others, if there are any.
 * @template T
 * @param {HTMLElement} parent @param {T[]} items @param {(item: T) => HTMLElement} elementOf
 */
function fillWithFirst(parent, items, elementOf) {
  const count = items.length < FIRST_ITEMS + FEWEST_HIDDEN_ITEMS ? items.length : FIRST_ITEMS;
  parent.append(...items.slice(0, count).map(elementOf));
  if (count === items.length) return "";
  const showAll = button(`Show all ${formatCount(items.length)}`, () => {
    for (const item of items.slice(count)) parent.append(elementOf(item));
    // The keyboard goes on from the first new item.
    const firstNew = /** @type {HTMLElement} */ (parent.children[count]);
    firstNew.tabIndex = -1;
    if (document.activeElement === showAll) firstNew.focus({ preventScroll: true });
    showAll.remove();
  });
  showAll.className = "show-all";
  return showAll;
}

/** @param {TableBlock} block */
function tableCard(block) {
  const titles = block.columns.map(([title, role]) => element(title ? "th" : "td", `is-${role}`, title));
  /** @param {Cell} cell @param {number} index */
  const cellElement = (cell, index) => {
    const [title, role] = block.columns[index];
    const node = element("td", `is-${role}`, role === "text" && typeof cell === "string" ? sentence(cell) : cellContent(cell));
    // A narrow screen has no row of titles, so each cell shows its own.
    node.dataset.title = title;
    node.classList.toggle("is-empty", !node.textContent && !node.querySelector(".bar"));
    return node;
  };
  const body = element("tbody", "");
  const showAll = fillWithFirst(body, block.rows, (cells) => element("tr", "", ...cells.map(cellElement)));
  const table = element("table", "summary", element("thead", "", element("tr", "", ...titles)), body);
  // A bar without a title shows the number before it, and gets the spare width.
  table.classList.toggle("has-bars", block.columns.some(([title, role]) => role === "bar" && !title));
  return card(block.title, element("div", "scrolls", table), showAll, caption(block.caption));
}

/** @param {NotesBlock} block */
function notesCard(block) {
  const list = element("ul", "notes");
  const showAll = fillWithFirst(list, block.notes, ({ badge, subject, text }) => {
    const words = element("span", "", sentence(text));
    if (subject) words.prepend(element("b", "", cellContent(subject)), ": ");
    return element("li", "", badge ? badgeElement(badge) : "", words);
  });
  return card(block.title, list, showAll);
}

