// The page: keeps the view in the URL's hash, and renders the parts that a change touches.

/**
 * The hash's keys. `problem` chooses the problem and narrows the list to it, unless `scope` is "all";
 * `row` is the chosen row's index in the report.
 * @typedef {"problem" | "scope" | "q" | "verdict" | "sort" | "order" | "row" | "theme"} ViewKey
 */

const FINDINGS_AT_ONCE = 200;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id of an input or a select */
const controlById = (id) => /** @type {HTMLInputElement | HTMLSelectElement} */ (byId(id));
/** @param {string} id */
const canvasById = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

/** @type {Report} */
const report = { rows: [], solvers: [], ratios: [], history: [], findings: [], undone: [], ...JSON.parse(byId("data").textContent) };
const problemNames = new Set([report.rows, report.ratios, report.history].flatMap((items) => items.map((item) => item.problem)));
const verdictCounts = countVerdicts(report.rows);
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

let view = new URLSearchParams(location.hash.slice(1));
/** @type {Problem} */
let problem;
let sortedRows = report.rows;
/** @type {Row | undefined} */
let chosenRow;
/** @type {Map<string, string>} What each part was last rendered from. */
const renderedFrom = new Map();

/** @type {Table<Variant>} */
const variantTable = new Table(byId("variants"));
/** @type {Table<Variant>} */
const scoreTable = new Table(byId("scores"));
/** @type {Table<Ratio>} */
const ratioTable = new Table(byId("ratios"));
const rowList = new RowList(byId("rows"), rowColumns(report.rows), { onSort: sortBy, onChoose: chooseRow, onOpen: goToDetail });
const charts = [
  new Grid(byId("grid"), byId("grid-extent"), canvasById("grid-canvas"), chooseRow),
  new Plot(canvasById("limit-plot"), layOutLimitPlot, chooseRow),
  new Plot(canvasById("size-plot"), layOutSizePlot, chooseRow),
];

/** @param {Partial<Record<ViewKey, string>>} changes an empty value removes its key */
function changeView(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  render();
  history.replaceState(null, "", `#${view}`);
}

/** @param {Field} field */
function sortBy(field) {
  changeView({ sort: field, order: view.get("sort") === field && view.get("order") !== "desc" ? "desc" : "" });
}

/** @param {Row} row */
function chooseRow(row) {
  const index = String(report.rows.indexOf(row));
  // The charts follow the row to its problem, but that must not narrow a list of all problems.
  if (row.problem === problem.name) changeView({ row: index });
  else changeView({ row: index, problem: row.problem, scope: isListNarrowed() ? "" : "all" });
}

function chooseNextFailure() {
  const after = chosenRow ? report.rows.indexOf(chosenRow) : -1;
  const next = report.rows.find((row, index) => index > after && isFailure(row)) ?? report.rows.find(isFailure);
  if (next) chooseRow(next);
}

function goToDetail() {
  byId("detail").scrollIntoView({ block: "nearest" });
  byId("detail-body").focus({ preventScroll: true });
}

function isListNarrowed() {
  return view.get("problem") === problem.name && view.get("scope") !== "all";
}

function currentTheme() {
  const asked = view.get("theme");
  if (asked === "light" || asked === "dark") return asked;
  return prefersDark.matches ? "dark" : "light";
}

/** The row that the hash names, else a failure: if there is one, a failure that was not expected. */
function findChosenRow() {
  const named = report.rows[Number.parseInt(view.get("row") ?? "")];
  const suspect = problem.variants.find(({ outcome }) => outcome === "failed");
  return named ?? suspect?.rows.find(isFailure) ?? problem.rows.find(isFailure) ??
    (view.has("problem") ? undefined : report.rows.find(isFailure)) ?? problem.rows[0];
}

/** @param {string} part @param {unknown[]} inputs @param {() => void} renderPart */
function whenChanged(part, inputs, renderPart) {
  const key = JSON.stringify(inputs);
  if (renderedFrom.get(part) === key) return;
  renderedFrom.set(part, key);
  renderPart();
}

function render() {
  const theme = currentTheme();
  document.documentElement.dataset.theme = theme;
  byId("theme").textContent = theme === "dark" ? "Light theme" : "Dark theme";
  if (!problemNames.size) return;

  const asked = view.get("problem");
  const name = asked !== null && problemNames.has(asked) ? asked : defaultProblem(report);
  whenChanged("problem", [name], () => renderProblem(name));
  renderList();
  chosenRow = findChosenRow();
  whenChanged("detail", [chosenRow], renderDetail);
  whenChanged("charts", [name, theme, byId("report").clientWidth, devicePixelRatio], () => {
    for (const chart of charts) chart.show(problem);
    renderHistory(byId("history"), report.history.filter((version) => version.problem === name));
  });
  for (const part of [...charts, rowList]) part.choose(chosenRow);
}

function renderSummary() {
  const { tone, label, text } = overallResult(report);
  document.title = `${label} · ojrun report`;
  byId("result").replaceChildren(element("span", `badge ${tone}`, label), " ", text);
  const totals = [plural(problemNames.size, "problem"), plural(report.solvers.length, "solver"), plural(report.rows.length, "row")];
  const verdicts = [...verdictCounts].map(([verdict, count]) => `${formatCount(count)} ${verdict}`);
  byId("totals").textContent = ["ojrun report", ...totals, verdicts.join(", ")].filter(Boolean).join(" · ");
  byId("findings-section").hidden = !report.findings.length;
  byId("report").hidden = !problemNames.size;
}

function renderMoreFindings() {
  const list = byId("findings");
  const regressionsFirst = sortedBy(report.findings, (finding) => Number(!finding.is_regression));
  for (const finding of regressionsFirst.slice(list.childElementCount, list.childElementCount + FINDINGS_AT_ONCE)) {
    const kind = finding.is_regression ? element("span", "badge bad", "regression") : element("span", "badge plain", "note");
    list.append(element("li", "", kind, element("strong", "", finding.problem), " ", finding.message));
  }
  byId("more-findings").hidden = list.childElementCount === report.findings.length;
}

/** @param {string} name */
function renderProblem(name) {
  problem = summarizeProblem(report, name);
  const limits = new Set(problem.rows.map((row) => row.time_limit_ms));
  const [limit] = limits;
  const limitText = limit && limits.size === 1 ? `, time limit ${formatTime(limit)}` : "";
  controlById("problem").value = name;
  byId("problem-facts").textContent = `${plural(problem.variants.length, "variant")}, ${plural(problem.cases.length, "case")}${limitText}`;
  byId("scope-problem").textContent = `Only ${name}`;
  variantTable.show(problem.variants);
  const scores = scoreColumns(problem.rows);
  byId("scores-section").hidden = !scores.length;
  scoreTable.setColumns(scores);
  scoreTable.show(scores.length ? problem.variants : []);
  byId("ratios-section").hidden = !problem.ratios.length;
  byId("ratios-title").textContent = `Ratio to the reference: ${METRIC_NOUNS[problem.ratios[0]?.metric ?? "cpu"]}`;
  ratioTable.setColumns(ratioColumns(problem.ratios));
  ratioTable.show(problem.ratios);
  renderLegends();
}

function renderLegends() {
  const verdicts = [...countVerdicts(problem.rows).keys()];
  byId("grid-legend").replaceChildren(...verdicts.map((verdict) => element("span", "", badge(verdict, VERDICT_SIGNS.get(verdict)), verdict)));

  const names = problem.variants.slice(0, SERIES_SIGNS.length).map(({ name }) => name);
  const others = problem.variants.length - names.length;
  if (others) names.push(plural(others, "other"));
  byId("size-legend").replaceChildren(...names.map((name, index) => {
    const { sign, colour } = seriesStyle(index);
    const key = element("span", "", sign);
    key.style.color = `var(--${colour})`;
    return element("span", "", key, " ", name);
  }));
}

function renderList() {
  const field = rowList.columns.find((column) => column.field === view.get("sort"))?.field;
  const isDescending = view.get("order") === "desc";
  whenChanged("order", [field, isDescending], () => {
    sortedRows = field ? sortRows(report.rows, field, isDescending) : report.rows;
    rowList.markSorted(field, isDescending);
  });
  const verdict = view.get("verdict") ?? "";
  const filter = {
    text: view.get("q") ?? "",
    verdict: VERDICT_SIGNS.has(verdict) ? verdict : "",
    problem: isListNarrowed() ? problem.name : undefined,
  };
  whenChanged("list", [field, isDescending, filter], () => {
    rowList.show(filterRows(sortedRows, filter));
    controlById("query").value = filter.text;
    controlById("verdict").value = filter.verdict;
    controlById("scope").value = isListNarrowed() ? "problem" : "all";
    byId("row-count").textContent = `${formatCount(rowList.items.length)} of ${plural(report.rows.length, "row")}`;
  });
}

function renderDetail() {
  byId("detail").hidden = !chosenRow;
  if (!chosenRow) return;
  byId("detail-title").replaceChildren(badge(chosenRow.verdict), ` ${chosenRow.problem} · ${chosenRow.solver} · case ${chosenRow.case}`);
  byId("detail-body").replaceChildren(...detailParts(chosenRow));
  byId("detail-body").scrollTop = 0;
}

function fillControls() {
  const notOk = new Set(report.solvers.filter(({ outcome }) => outcome !== "ok").map((solver) => solver.problem));
  const options = document.createDocumentFragment();
  for (const name of problemNames) options.append(new Option(notOk.has(name) ? `${name} (not ok)` : name, name));
  byId("problem").append(options);
  for (const verdict of VERDICT_SIGNS.keys()) {
    byId("verdict").append(new Option(`${verdict} (${formatCount(verdictCounts.get(verdict) ?? 0)})`, verdict));
  }
  byId("next-failure").hidden = !report.rows.some(isFailure);
}

function listen() {
  /** @param {string} id @param {(value: string) => void} action */
  const onInput = (id, action) => byId(id).addEventListener("input", () => action(controlById(id).value));
  onInput("problem", (name) => changeView({ problem: name, row: "" }));
  onInput("query", (q) => changeView({ q }));
  onInput("verdict", (verdict) => changeView({ verdict }));
  onInput("scope", (scope) => changeView({ problem: problem.name, scope: scope === "all" ? scope : "" }));
  byId("theme").addEventListener("click", () => changeView({ theme: currentTheme() === "dark" ? "light" : "dark" }));
  byId("next-failure").addEventListener("click", chooseNextFailure);
  byId("more-findings").addEventListener("click", renderMoreFindings);
  prefersDark.addEventListener("change", render);
  addEventListener("resize", render);
  addEventListener("hashchange", () => {
    view = new URLSearchParams(location.hash.slice(1));
    render();
  });
}

variantTable.setColumns(VARIANT_COLUMNS);
renderSummary();
renderMoreFindings();
fillControls();
render();
listen();
document.body.dataset.ready = "true";
