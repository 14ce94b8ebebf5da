// The controls that filter the list.

/** A longer menu is of no use. The text filter finds any solver. */
const MOST_MENU_SOLVERS = 1000;

const textFilter = /** @type {HTMLInputElement} */ (byId("filter-text"));
const solverFilter = /** @type {HTMLSelectElement} */ (byId("filter-solver"));
const verdictFilter = /** @type {HTMLSelectElement} */ (byId("filter-verdict"));

/**
 * Sets the controls to a filter. The verdicts' counts are of the rows that the other filters leave.
 * @param {number[]} rows those of the chosen problem, or all @param {Filter} filter
 */
function showFilter(rows, filter) {
  if (textFilter.value !== filter.text) textFilter.value = filter.text ?? "";

  const solvers = distinctTexts(rows, "solver").slice(0, MOST_MENU_SOLVERS).map(([name]) => new Option(name, name));
  fillMenu(solverFilter, `All ${page.solver_noun}s`, solvers, filter.solver);
  solverFilter.ariaLabel = `Filter by ${page.solver_noun}`;

  const others = filterRows(rows, { ...filter, verdict: "" });
  const failures = filterRows(others, { verdict: ANY_FAILURE }).length;
  const unexpected = filterRows(others, { verdict: UNEXPECTED_FAILURE }).length;
  /** @param {string} words @param {number} count @param {string} value */
  const option = (words, count, value) => new Option(`${words} (${formatCount(count)})`, value);
  const verdicts = distinctTexts(others, "verdict").map(([verdict, count]) => option(verdict, count, verdict));
  if (unexpected && unexpected < failures) verdicts.unshift(option("Unexpected failures", unexpected, UNEXPECTED_FAILURE));
  if (failures) verdicts.unshift(option("Failures", failures, ANY_FAILURE));
  fillMenu(verdictFilter, `All verdicts (${formatCount(others.length)})`, verdicts, filter.verdict);

  byId("filter-case").hidden = !filter.case;
  byId("filter-case").textContent = `Only case ${filter.case} ✕`;
}

/** @param {HTMLSelectElement} menu @param {string} all @param {HTMLOptionElement[]} options @param {string} chosen */
function fillMenu(menu, all, options, chosen = "") {
  if (chosen && !options.some((option) => option.value === chosen)) options.push(new Option(chosen, chosen));
  menu.replaceChildren(new Option(all, ""), ...options);
  menu.value = chosen;
}

