// The report as data: its shape, and how it is grouped, sorted, filtered and worded. No DOM here.

/**
 * @typedef {{sign: string, line?: number, text: string}} DiffLine
 * @typedef {{input?: string[], diff?: DiffLine[], output?: string[], dialogue?: string[], stderr?: string[], hint?: string, repeat?: string}} Detail
 * @typedef {{problem: string, solver: string, case: string, verdict: string, cpu_ms?: number,
 *   wall_ms?: number, memory_kib?: number, exit?: string, score?: number, message?: string,
 *   expected?: string, time_limit_ms?: number, input_bytes?: number, host?: string,
 *   skip_cause?: string, change?: string, group?: string, group_score?: number, group_max?: number,
 *   total_score?: number, total_max?: number, unmet?: string, instructions?: number, detail?: Detail}} Row
 * @typedef {Exclude<keyof Row, "detail">} Field
 * @typedef {{problem: string, solver: string, outcome: string}} Solver
 * @typedef {{problem: string, solver: string, reference: string, ratio?: number, low?: number,
 *   high?: number, conclusion: string, metric?: Metric}} Ratio
 * @typedef {keyof typeof METRIC_NOUNS} Metric
 * @typedef {{problem: string, solver: string, commit: string, number: number, date: string, subject: string,
 *   metric: Metric, ratio?: number, low?: number, high?: number, step?: string, failures?: number}} Version
 * @typedef {{problem: string, solver: string, is_regression: boolean, message: string}} Finding
 * @typedef {{rows: Row[], solvers: Solver[], ratios: Ratio[], history: Version[], findings: Finding[], undone: string[]}} Report
 * @typedef {{name: string, rows: Row[], outcome?: string, verdicts: Map<string, number>,
 *   totalMs?: number, slowest?: Row, peakKib?: number}} Variant
 * @typedef {{name: string, rows: Row[], variants: Variant[], cases: string[], ratios: Ratio[]}} Problem
 * @typedef {"good" | "bad" | "warn" | "plain"} Tone
 */

const METRIC_NOUNS = { cpu: "CPU time", instructions: "instructions", score: "score" };

/** Each verdict's sign in the grid, in the order in which verdicts are listed. */
const VERDICT_SIGNS = new Map(Object.entries({
  AC: "✓", WA: "W", PARTIAL: "P", TLE: "T", MLE: "M", OLE: "O", RE: "R", CE: "C", UNCHECKED: "?", JE: "J", SKIP: "–",
}));

/** @param {string} word a verdict, an outcome, a change or a conclusion @returns {Tone} */
function toneOf(word) {
  if (["AC", "ok", "fixed", "fixes", "faster", "better"].includes(word)) return "good";
  if (["PARTIAL", "TLE", "MLE", "OLE", "known-failure", "undecided"].includes(word)) return "warn";
  if (["UNCHECKED", "SKIP", "same", "new", "unclear"].includes(word)) return "plain";
  return "bad";
}

/** @param {Row} row */
function isFailure({ verdict }) {
  return verdict !== "AC" && verdict !== "UNCHECKED" && verdict !== "SKIP";
}

/** @template T @param {T[]} items @param {(item: T) => string} nameOf */
function groupBy(items, nameOf) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const group = groups.get(nameOf(item));
    if (group) group.push(item);
    else groups.set(nameOf(item), [item]);
  }
  return groups;
}

/** @param {Row[]} rows @returns {Map<string, number>} the verdicts that occur, and how often */
function countVerdicts(rows) {
  const counts = new Map();
  for (const { verdict } of rows) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
  const present = [...VERDICT_SIGNS.keys()].filter((verdict) => counts.has(verdict));
  return new Map(present.map((verdict) => [verdict, counts.get(verdict)]));
}

/** @param {string} name @param {Row[]} rows @param {string} [outcome] */
function summarizeVariant(name, rows, outcome) {
  /** @type {Variant} */
  const variant = { name, rows, outcome, verdicts: countVerdicts(rows) };
  for (const row of rows) {
    if (row.memory_kib !== undefined) variant.peakKib = Math.max(variant.peakKib ?? 0, row.memory_kib);
    if (row.cpu_ms === undefined) continue;
    variant.totalMs = (variant.totalMs ?? 0) + row.cpu_ms;
    if (row.cpu_ms > (variant.slowest?.cpu_ms ?? -1)) variant.slowest = row;
  }
  return variant;
}

/** @param {Report} report @param {string} name @returns {Problem} */
function summarizeProblem(report, name) {
  /** @param {{problem: string}} item */
  const belongs = (item) => item.problem === name;
  const rows = report.rows.filter(belongs);
  const outcomes = new Map(report.solvers.filter(belongs).map(({ solver, outcome }) => [solver, outcome]));
  const variants = [...groupBy(rows, (row) => row.solver)]
    .map(([solver, solverRows]) => summarizeVariant(solver, solverRows, outcomes.get(solver)));
  const cases = [...new Set(rows.map((row) => row.case))];
  // The rows come in order, so the cases do too, unless the first variant lacks some.
  const isInOrder = cases.length === variants[0]?.rows.length;
  return {
    name, rows, variants,
    cases: isInOrder ? cases : sortedBy(cases, naturalKey),
    ratios: report.ratios.filter(belongs),
  };
}

/** @param {number} [score] */
function formatScore(score) {
  return score === undefined ? "?" : String(Number(score.toFixed(Math.abs(score) < 1 ? 6 : 3)));
}

/** @param {Report} report @returns {string} the first problem with a failure, or else the first */
function defaultProblem({ solvers, ratios, rows }) {
  return (solvers.find(({ outcome }) => outcome !== "ok") ?? ratios[0] ?? rows[0])?.problem ?? "";
}

/** @param {Report} report @returns {{tone: Tone, label: string, text: string}} */
function overallResult({ rows, solvers, history, findings, undone }) {
  if (history.length && !undone.length) {
    const nouns = { breaks: "breaking commit", fixes: "fixing commit", slower: "slowdown", faster: "speed-up" };
    const counts = Object.entries(nouns).map(([kind, noun]) => ({ noun, count: history.filter(({ step }) => step === kind).length }));
    const text = counts.filter(({ count }) => count).map(({ noun, count }) => plural(count, noun)).join(", ");
    return { tone: "plain", label: "History", text: text || "No single commit changes a verdict or the speed" };
  }
  /** @param {string[]} outcomes */
  const count = (...outcomes) => solvers.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const [failed, undecided, known] = [count("failed", "did-not-fail"), count("undecided"), count("known-failure")];
  const regressions = findings.filter((finding) => finding.is_regression).length;
  const ofAll = `of ${plural(solvers.length, "solver")}`;
  const text = [
    failed && `${formatCount(failed)} ${ofAll} did not do what is expected`,
    regressions && plural(regressions, "regression"),
    undecided && `${formatCount(undecided)} ${ofAll} could not be judged on every case`,
    known && plural(known, "known failure"),
    ...undone.slice(0, 3),
  ].filter(Boolean).join("; ");
  if (failed || regressions) return { tone: "bad", label: "Failed", text };
  if (undecided || undone.length || !rows.length) return { tone: "warn", label: "Incomplete", text: text || "The report has no rows" };
  return { tone: "good", label: "Passed", text: text || "Every solver did what is expected of it" };
}

/**
 * A key that puts "2" before "10". Comparing such keys is much quicker than Intl.Collator.
 * @param {string} text
 */
function naturalKey(text) {
  return text.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, "0"));
}

/**
 * A stable sort that puts items without a key last, whichever the direction.
 * @template T
 * @param {T[]} items @param {(item: T) => string | number | undefined} keyOf
 */
function sortedBy(items, keyOf, isDescending = false) {
  const sign = isDescending ? -1 : 1;
  const keyed = [];
  const keyless = [];
  for (const item of items) {
    const key = keyOf(item);
    if (key === undefined) keyless.push(item);
    else keyed.push({ key, item });
  }
  keyed.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -sign : sign));
  return keyed.map(({ item }) => item).concat(keyless);
}

/** @param {Row[]} rows @param {Field} field @param {boolean} isDescending */
function sortRows(rows, field, isDescending) {
  /** @type {Map<string, string>} Most texts repeat, so each key is made once. */
  const keys = new Map();
  return sortedBy(rows, (row) => {
    const value = row[field];
    if (typeof value !== "string") return value;
    if (!keys.has(value)) keys.set(value, naturalKey(value));
    return keys.get(value);
  }, isDescending);
}

/** @type {Field[]} */
const SEARCHED_FIELDS = ["problem", "solver", "case", "verdict", "message", "change"];

/**
 * The rows of that problem and verdict, where given, that contain every word of the text.
 * @param {Row[]} rows @param {{text: string, problem?: string, verdict?: string}} filter
 */
function filterRows(rows, { text, problem, verdict }) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  return rows.filter((row) =>
    (problem === undefined || row.problem === problem) &&
    (!verdict || row.verdict === verdict) &&
    words.every((word) => SEARCHED_FIELDS.some((field) => String(row[field] ?? "").toLowerCase().includes(word))));
}

const formatCount = new Intl.NumberFormat("en").format;
const formatNumber = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/** @param {number} count @param {string} noun */
function plural(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} [ms] */
function formatTime(ms) {
  if (ms === undefined) return "";
  return ms < 1000 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1000)} s`;
}

/** @param {number} [bytes] */
function formatBytes(bytes) {
  if (bytes === undefined) return "";
  const power = Math.min(3, Math.floor(Math.log2(Math.max(bytes, 1)) / 10));
  return `${formatNumber(bytes / 1024 ** power)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {number} [kib] */
function formatMemory(kib) {
  return kib === undefined ? "" : formatBytes(kib * 1024);
}

/** @param {number} [ratio] */
function formatRatio(ratio) {
  return ratio === undefined ? "?" : `${ratio < 0.1 ? formatNumber(ratio) : ratio.toFixed(ratio < 2 ? 3 : 2)}×`;
}

/** @param {Row} row */
function describeRow(row) {
  return [row.verdict, row.solver, row.case, formatTime(row.cpu_ms)].filter(Boolean).join(" · ");
}

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * Which of `count` items, each `size` long, a window of that length shows at that offset.
 * @param {number} offset @param {number} length @param {number} size @param {number} count
 */
function visibleIndexes(offset, length, size, count) {
  const first = Math.max(0, Math.floor(offset / size));
  const end = Math.min(count, Math.ceil((offset + length) / size));
  return Array.from({ length: end - first }, (_, index) => first + index);
}
