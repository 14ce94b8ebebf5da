// The stored reports that the pages are made from. Their numbers are fixed, so no solver runs.

/** @typedef {Record<string, unknown>} Row */

export const MARKUP = "</script><img src=x>|`&\"";
export const LONG_FOLDER = "a-rather-long-folder-name-that-differs-only-at-its-very-end";

/** @param {string} problem @param {string} solver @param {number} number of the case @param {Row} more */
function row(problem, solver, number, more = {}) {
  return {
    problem, solver, case: String(number), verdict: "AC", cpu_ms: number * 3, wall_ms: number * 4, memory_kib: 2048,
    exit: "0", time_limit_ms: 1000, input_bytes: 10 * number ** 3, commit: "3fa2c1d00", date: "2026-01-31T09:30:00Z", ...more,
  };
}

/** A wrong answer whose detail is tall and wide. */
const WRONG = {
  verdict: "WA",
  message: "line 2, column 3: expected \"-1\", got \"1\"",
  detail: {
    input: Array.from({ length: 6 }, () => "1234567890".repeat(20)),
    diff: [{ sign: " ", line: 1, text: "2" }, { sign: "-", line: 2, text: "5 -1 7", at: 2 }, { sign: "+", line: 2, text: "5 1 7", at: 2 }],
    stderr: ["first", "last"],
    repeat: "ojrun main.py 1.in",
  },
};

/** @param {string} problem @param {string} solver @param {number} count @param {(number: number) => Row | false} moreOn */
function rows(problem, solver, count, moreOn = () => false) {
  return Array.from({ length: count }, (_, index) => row(problem, solver, index + 1, moreOn(index + 1) || {}));
}

/** 214 rows of four problems, of which two have failures. */
const contest = {
  commands: ["ojrun --html report.html"],
  rows: [
    ...rows("a", "main.c", 40), ...rows("a", "main.py", 40),
    ...rows("b", "main.c", 30, (number) => number === 4 && WRONG),
    ...rows("b", "main.py", 30, (number) => [2, 22].includes(number) && WRONG),
    ...rows(`${LONG_FOLDER}-1`, "main.c", 37),
    ...rows(`${LONG_FOLDER}-2`, "main.c", 37, (number) => number === 7 && { verdict: "RE", message: "killed by SIGSEGV" }),
  ],
};

const TOO_SLOW = { verdict: "TLE", cpu_ms: 1010, exit: "SIGKILL" };
const setter = {
  rows: [
    ...rows("sum", "accepted/a.py", 6),
    ...rows("sum", "time_limit_exceeded/a.py", 6, (number) => ({ expected: "TLE", ...(number > 4 && TOO_SLOW) })),
    ...rows("sum", "time_limit_exceeded/b.py", 6, (number) => ({ expected: "TLE", ...(number > 5 && TOO_SLOW) })),
  ],
};

const scores = {
  objectives: { tour: "min" },
  rows: [
    ...rows("tour", "beam.py", 4, (number) => ({ score: 1234560 + number, total_score: 4938250 })),
    ...rows("tour", "greedy.py", 4, (number) => ({ score: 2469120 + 2 * number, total_score: 9876500 })),
  ],
};

const groups = {
  rows: rows("sum", "main.c", 150, (number) => ({
    group: number <= 50 ? "small" : "large", group_score: number <= 50 ? 30 : 0, group_max: number <= 50 ? 30 : 70,
    total_score: 30, total_max: 100, ...(number === 150 && TOO_SLOW),
  })),
};

const comparison = {
  rows: [...rows("sum", "fast.c", 8), ...rows("sum", "slow.c", 8, (number) => ({ cpu_ms: 3 * number ** 2 }))],
  ratios: [{ problem: "sum", solver: "slow.c", reference: "fast.c", ratio: 5.5, low: 5.25, high: 5.75, conclusion: "slower" }],
  timings: [{ problem: "sum", solver: "slow.c", total: 0.6, memory_bytes: 1 << 21, against_previous: "slower", cases: [] }],
};

/** @param {string} solver @param {number} ratio */
const slowdown = (solver, ratio) =>
  ({ problem: "sum", solver, reference: `${solver} at HEAD`, ratio, low: ratio - 0.005, high: ratio + 0.005, conclusion: "slower" });
const gate = {
  rows: ["a.c", "b.c", "c.c"].flatMap((solver) => rows("sum", solver, 3, () => ({ change: "same" }))),
  ratios: [slowdown("b.c", 1.03), slowdown("c.c", 1.5)],
  findings: [{ problem: "sum", solver: "c.c", is_regression: true, message: "c.c takes 1.50 times the CPU time" }],
};

const history = {
  rows: [0, 1, 2].flatMap((number) => rows("sum", `main.c #${number} abcdef${number}`, 2)),
  history: [undefined, "same", "slower"].map((step, number) => ({
    problem: "sum", solver: "main.c", commit: `abcdef${number}`, number, date: "2026-01-31T09:30:00Z", subject: `Change ${number}`,
    metric: "cpu", ratio: step === "slower" ? 2 : 1, low: 0.9, high: 2.1, step, failures: 0,
  })),
};

const students = Array.from({ length: 40 }, (_, index) => `Student ${index + 1}`);
const grades = {
  rows: students.flatMap((name, index) => rows("sum", name, 2, (number) => index % 2 === 1 && number === 2 && WRONG)),
  class: {
    conclusion: "40 students: 20 passed every case, 20 did not.",
    problems: ["sum"],
    students: students.map((name, index) => ({ name, grades: [index % 2 ? 50 : 100], total: index % 2 ? 50 : 100, notes: [] })),
  },
};

const evaluation = {
  rows: ["a", "b"].flatMap((problem) => ["1", "2"].map((sample) =>
    row(problem, sample, 1, { job: "j321001c050c2-4-k1", ...(problem === "b" && sample === "2" && { verdict: "WA", expected: "WA?" }) }))),
};

const skipped = {
  rows: [...rows("sum", "main.c", 1), { problem: "sum", solver: "main.kt", case: "1", verdict: "SKIP", skip_cause: "toolchain" }],
};

const markupLines = { input: [MARKUP], diff: [{ sign: "+", line: 1, text: MARKUP }], stderr: [MARKUP], hint: MARKUP, repeat: MARKUP };
const markup = {
  commands: [MARKUP],
  rows: [
    row(MARKUP, MARKUP, 1, { case: MARKUP, verdict: "WA", message: MARKUP, detail: markupLines }),
    row(MARKUP, MARKUP, 3, { case: "__proto__", verdict: "WA" }),
    row(MARKUP, MARKUP, 9, { case: "constructor" }),
    row(MARKUP, "__proto__", 2),
  ],
  findings: [{ problem: MARKUP, solver: MARKUP, is_regression: true, message: MARKUP }],
  undone: [MARKUP],
};

export const REPORTS = { contest, setter, scores, groups, comparison, gate, history, grades, evaluation, skipped, markup };
