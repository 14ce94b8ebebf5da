// Turns each block of the page's data into its element.

/** @param {FiguresBlock} block */
function figuresElement({ figures }) {
  const cards = figures.map(({ label, value, note }) =>
    element("div", "card figure", element("span", "muted", label), element("b", "", value), element("span", "muted", note)));
  return element("div", "figures", ...cards);
}

/**
 * A block's element, and what draws it once it has a width.
 * @param {Exclude<Block, GridBlock>} block
 * @returns {{node: HTMLElement, draw?: () => void}}
 */
function blockView(block) {
  switch (block.kind) {
    case "table":
      return { node: tableCard(block) };
    case "notes":
      return { node: notesCard(block) };
    case "figures":
      return { node: figuresElement(block) };
    case "detail":
      return { node: card(block.title, detailElement(filterRows(ALL_ROWS, block.link)[0], true)) };
    case "chart":
      return chartCard(block);
  }
}

