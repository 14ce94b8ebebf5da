// Keeps the view in the address, and shows the parts of the page for it.

/**
 * The address's keys: `problem`, the filters `solver`, `case`, `verdict` and `q`, then `sort`, `order`,
 * `colour`, `theme`, and `row`, which is the index of the row whose detail is open.
 */
let view = new URLSearchParams(location.hash.slice(1));
/** @type {Problem | undefined} */
let problem;
/** The rows of that problem, or all rows. */
let problemRows = ALL_ROWS;
/** @type {(() => void)[]} What draws the parts that depend on the page's width. */
let drawings = [];
/** @type {Grid | undefined} */
let grid;

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const list = new RowList(byId("list"), { onChoose: (row) => remember({ row: String(row ?? "") }), onSort: sortBy });

/** @param {Record<string, string>} changes to the address; an empty value removes its key */
function remember(changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  history.replaceState(null, "", `#${view}`);
}

/** @param {Record<string, string>} changes to the filters or the order */
function changeList(changes) {
  remember({ ...changes, row: "" });
  showList();
}

/** @param {string} column */
function sortBy(column) {
  changeList({ sort: column, order: view.get("sort") === column && view.get("order") !== "desc" ? "desc" : "" });
}

function currentTheme() {
  const asked = view.get("theme");
  if (asked === "light" || asked === "dark") return asked;
  return prefersDark.matches ? "dark" : "light";
}

function showTheme() {
  document.documentElement.dataset.theme = currentTheme();
  byId("theme").textContent = currentTheme() === "dark" ? "Light theme" : "Dark theme";
  byId("theme").hidden = false;
}

function showHeading() {
  const { title, status, answer, outcome, incomplete, facts, commands } = page.heading;
  document.title = [status?.text, title, "ojrun"].filter(Boolean).join(" · ");
  byId("title").textContent = title;
  byId("answer").append(sentence(answer));
  if (outcome) byId("outcome").append(sentence(outcome));
  if (status) byId(outcome ? "outcome" : "answer").prepend(badgeElement(status), " ");
  byId("incomplete").after(fillWithFirst(byId("incomplete"), incomplete, (cause) => element("li", "", sentence(cause))));
  byId("facts").append(...facts.map(([label, value]) => fact(label, value)));
  byId("commands").append(...commands.map(commandElement));
}

function showBlocks() {
  const isOnlyProblem = page.problems.length === 1;
  problem = isOnlyProblem ? page.problems[0] : PROBLEMS.get(view.get("problem") ?? "");
  problemRows = filterRows(ALL_ROWS, { problem: problem?.name });
  byId("problem").hidden = isOnlyProblem || !problem;
  if (problem) {
    const title = element("h2", "", nameElement(problem.title));
    byId("problem").replaceChildren(linkElement({}, "← All problems"), title, element("span", "muted", problem.facts));
  }

  grid = undefined;
  const overview = isOnlyProblem || !problem ? page.overview : [];
  const views = [...overview, ...(problem?.blocks ?? [])].map((block) => (block.kind === "grid" ? gridView(block) : blockView(block)));
  byId("blocks").replaceChildren(...views.map(({ node }) => node));
  drawings = views.flatMap(({ draw }) => draw ?? []);
  for (const draw of drawings) draw();
  byId("results").hidden = !problemRows.length;
  list.setColumns(problemRows, !problem);
}

/** @param {GridBlock} block */
function gridView(block) {
  const own = new Grid(block, problem?.name ?? "", view.get("colour"), {
    onChoose: (row) => remember({ row: String(row) }),
    onColour: (colour) => remember({ colour }),
  });
  grid = own;
  return { node: own.node, draw: () => own.fit() };
}

/** @returns {Filter} */
function currentFilter() {
  const [solver, name, verdict, text] = ["solver", "case", "verdict", "q"].map((key) => view.get(key) ?? "");
  return { solver, case: name, verdict, text };
}

function chosenRow() {
  return view.has("row") ? Number(view.get("row")) : undefined;
}

function showList() {
  const [column, isDescending] = [view.get("sort") ?? "", view.get("order") === "desc"];
  const rows = sortRows(filterRows(problemRows, currentFilter()), column, isDescending);
  list.show(rows, chosenRow());
  list.markSorted(column, isDescending);
  showFilter(problemRows, currentFilter());
  const all = `${formatCount(problemRows.length)} ${problemRows.length === 1 ? "row" : "rows"}`;
  byId("row-count").textContent = rows.length === problemRows.length ? all : `${formatCount(rows.length)} of ${all}`;
  byId("next-failure").hidden = !rows.some(isFailure);
}

/** Shows the page as the address describes it, and scrolls to what that names. */
function showAddress() {
  view = new URLSearchParams(location.hash.slice(1));
  showTheme();
  showBlocks();
  // A solver and a case name one row, which opens among that solver's other rows.
  if (view.has("solver") && view.has("case") && !view.has("row")) {
    const named = filterRows(problemRows, currentFilter());
    if (named.length === 1) remember({ case: "", row: String(named[0]) });
  }
  // A row that was chosen in the grid may not pass the list's filters.
  const row = chosenRow();
  if (row !== undefined && problemRows.includes(row) && !filterRows([row], currentFilter()).length) {
    remember({ solver: "", case: "", verdict: "", q: "" });
  }
  showList();

  if (Object.values(currentFilter()).some(Boolean) || list.chosen !== undefined) {
    byId("results").scrollIntoView();
    byId("results").focus({ preventScroll: true });
  } else {
    scrollTo(0, 0);
    if (!byId("problem").hidden) byId("problem").focus({ preventScroll: true });
  }
  if (list.chosen !== undefined) list.focus(list.chosen);
  list.revealChosen();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const address = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!address || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const next = new URLSearchParams(address.slice(1));
  for (const key of ["theme", "colour"]) {
    if (view.has(key)) next.set(key, view.get(key) ?? "");
  }
  history.pushState(null, "", `#${next}`);
  showAddress();
}

/**
 * A click on a row, a cell or a link may scroll the page. The second click of a double click would then
 * hit something else, so it is dropped.
 */
function dropSecondClicks() {
  let mayHaveScrolled = false;
  /** @param {MouseEvent} event */
  const filterClick = (event) => {
    if (event.detail <= 1) {
      mayHaveScrolled = event.target instanceof Element && event.target.closest("a, tr[data-row], td[data-row]") !== null;
    } else if (mayHaveScrolled) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  addEventListener("mousedown", filterClick, { capture: true });
  addEventListener("click", filterClick, { capture: true });
}

function showAllForPrint() {
  for (const showAll of document.querySelectorAll("button.show-all")) /** @type {HTMLElement} */ (showAll).click();
  grid?.draw(true);
  list.draw(list.rows);
}

function showPagesAgain() {
  grid?.draw();
  list.draw();
}

function listen() {
  dropSecondClicks();
  textFilter.addEventListener("input", () => changeList({ q: textFilter.value }));
  solverFilter.addEventListener("change", () => changeList({ solver: solverFilter.value }));
  verdictFilter.addEventListener("change", () => changeList({ verdict: verdictFilter.value }));
  byId("filter-case").addEventListener("click", () => changeList({ case: "" }));
  byId("next-failure").addEventListener("click", () => list.openNextFailure());
  byId("theme").addEventListener("click", () => {
    remember({ theme: currentTheme() === "dark" ? "light" : "dark" });
    showTheme();
  });
  prefersDark.addEventListener("change", showTheme);
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement;
    if (event.key === "n" && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey) list.openNextFailure();
  });
  addEventListener("click", followLink);
  addEventListener("hashchange", showAddress);
  addEventListener("resize", () => drawings.forEach((draw) => draw()));
  addEventListener("beforeprint", showAllForPrint);
  addEventListener("afterprint", showPagesAgain);
}

// The address says where to scroll.
history.scrollRestoration = "manual";
showHeading();
showAddress();
listen();
document.body.dataset.ready = "true";
