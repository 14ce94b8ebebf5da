// One row in full: its measurements, its input, and where its output differs.

/** The columns that a detail shows as facts, each with its label. */
const DETAIL_FACTS = [
  ["cpu", "CPU time"], ["limit", "limit"], ["wall", "wall time"], ["memory", "memory"],
  ["instructions", "instructions"], ["input", "input"], ["exit", "exit"], ["group", "group"],
  ["score", "score"], ["relative", "relative"],
];
/** The sections that take a whole line. The others share one. */
const WIDE_SECTIONS = ["stderr", "log", "hint", "repeat"];
/** A section with a longer line takes a whole line too. */
const LONGEST_SHARED_LINE = 120;

/** @param {number} row */
function verdictBadge(row) {
  return badgeElement({ text: textOf("verdict", row), tone: textOf("tone", row) });
}

/** @param {number} row @param {boolean} hasTitle whether it needs the row's names and message, which the list has already */
function detailElement(row, hasTitle) {
  const node = element("div", "detail");
  node.dataset.row = String(row);
  if (hasTitle) {
    const names = [nameElement(textOf("solver", row))];
    // A solver that does not compile fails whatever the case is.
    if (textOf("verdict", row) !== "CE") names.push(element("span", "muted", " on case "), nameElement(textOf("case", row)));
    node.append(element("h3", "", verdictBadge(row), " ", ...names));
    if (textOf("message", row)) node.append(element("p", "", sentence(textOf("message", row))));
  }

  const facts = DETAIL_FACTS.filter(([name]) => textOf(name, row)).map(([name, label]) => fact(label, textOf(name, row)));
  const failure = textOf("failure", row);
  if (failure === "expected" || failure === "known") facts.unshift(fact("", `${failure} failure`));
  node.append(element("p", "facts", ...facts));

  const sections = page.rows.details[row] ?? [];
  if (sections.length) node.append(element("div", "sections", ...sections.map(sectionElement)));
  return node;
}

/** @param {string} label @param {string} value */
function fact(label, value) {
  return element("span", "fact", label ? `${label} ` : "", element("b", "", value));
}

/** @param {Section} section */
function sectionElement([title, lines]) {
  const body = element("div", title === "hint" ? "hint" : "lines");
  for (const line of lines) {
    if (typeof line !== "string") body.append(labelledLine(line));
    else if (title === "hint") body.append(element("div", "", sentence(line)));
    else body.append(element("div", "", title === "repeat" ? commandElement(line) : line));
  }
  const digits = lines.map((line) => (typeof line === "string" ? 0 : String(line[1] ?? "").length));
  body.style.setProperty("--digits", String(Math.max(...digits)));
  const isWide = WIDE_SECTIONS.includes(title) || lines.some((line) => line.length > LONGEST_SHARED_LINE);
  return element("div", `section is-${title} ${isWide ? "wide" : ""}`, element("h4", "", title), body);
}

/** @param {LabelledLine} line */
function labelledLine([label, number, parts]) {
  const text = parts.map((part, index) => (index === 1 ? element("mark", "", part) : part));
  const start = [element("span", "line-label", label), element("span", "line-number", String(number ?? ""))];
  return element("div", `labelled is-${label}`, ...start, element("span", "line-text", ...text));
}

