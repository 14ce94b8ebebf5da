// The rows, and how they are found, filtered and sorted. A row is its index.

/** @type {Page} */
const page = JSON.parse(byId("data").textContent);
const ALL_ROWS = Array.from({ length: page.rows.count }, (_, row) => row);
const PROBLEMS = new Map(page.problems.map((problem) => [problem.name, problem]));
const SEARCHED_COLUMNS = ["problem", "solver", "case", "verdict", "message", "change", "group"];

/** The verdict filter's choices that are not verdicts. */
const ANY_FAILURE = "failures";
const UNEXPECTED_FAILURE = "unexpected";

/**
 * @typedef {{problem?: string, solver?: string, case?: string, verdict?: string, text?: string}} Filter
 */

/** @param {string} name of a column @param {number} row */
function textOf(name, row) {
  const column = page.rows.columns[name];
  return column ? column.texts[column.cells[row]] : "";
}

/** @param {string} name of a column @param {number} row */
function numberOf(name, row) {
  const column = page.rows.columns[name];
  return column?.cells[row] ? column.numbers?.[column.cells[row]] : undefined;
}

/** @param {string} problem its name in the rows */
function titleOf(problem) {
  return PROBLEMS.get(problem)?.title ?? problem;
}

/** @param {number} row */
function isFailure(row) {
  return textOf("failure", row) !== "";
}

/**
 * A test of whether a row's text in a column is accepted. Each distinct text is tried only once.
 * @param {string} name @param {(text: string) => boolean} accepts
 * @returns {(row: number) => boolean}
 */
function columnTest(name, accepts) {
  const column = page.rows.columns[name];
  if (!column) return () => false;
  const isAccepted = column.texts.map(accepts);
  return (row) => isAccepted[column.cells[row]];
}

/** @param {string} word */
function wordTest(word) {
  const tests = SEARCHED_COLUMNS.map((name) =>
    columnTest(name, (text) => (name === "problem" ? titleOf(text) : text).toLowerCase().includes(word)));
  return (/** @type {number} */ row) => tests.some((test) => test(row));
}

/** @param {string} verdict */
function verdictTest(verdict) {
  if (verdict === ANY_FAILURE) return isFailure;
  if (verdict === UNEXPECTED_FAILURE) return columnTest("failure", (text) => text === "unexpected");
  return columnTest("verdict", (text) => text === verdict);
}

/** @param {number[]} rows @param {Filter} filter */
function filterRows(rows, filter) {
  const tests = (filter.text ?? "").toLowerCase().split(/\s+/).filter(Boolean).map(wordTest);
  for (const name of /** @type {const} */ (["problem", "solver", "case"])) {
    if (filter[name]) tests.unshift(columnTest(name, (text) => text === filter[name]));
  }
  if (filter.verdict) tests.unshift(verdictTest(filter.verdict));
  return tests.length ? rows.filter((row) => tests.every((test) => test(row))) : rows;
}

/**
 * A stable sort that puts empty cells last, whichever the direction.
 * @param {number[]} rows @param {string} name of a column @param {boolean} isDescending
 */
function sortRows(rows, name, isDescending) {
  const column = page.rows.columns[name];
  if (!column?.cells) return rows;
  const { cells, texts } = column;
  /** @param {number} row */
  const keyOf = (row) => (isDescending ? -cells[row] : cells[row] || texts.length);
  return [...rows].sort((one, other) => keyOf(one) - keyOf(other));
}

/**
 * The texts that these rows have in a column, in order, each with its number of rows.
 * @param {number[]} rows @param {string} name
 * @returns {[string, number][]}
 */
function distinctTexts(rows, name) {
  const column = page.rows.columns[name];
  if (!column) return [];
  const counts = new Uint32Array(column.texts.length);
  for (const row of rows) counts[column.cells[row]] += 1;
  return column.texts.flatMap((text, index) => (text && counts[index] ? [[text, counts[index]]] : []));
}

