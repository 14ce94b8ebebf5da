// The page's data, as the Rust files beside this folder write it.

/**
 * @typedef {"bad" | "warn" | "expected" | "good" | "plain"} Tone
 * @typedef {{text: string, tone: Tone}} Badge
 * @typedef {Record<string, string>} Link
 * @typedef {{length: number, tone: Tone, bounds?: [number, number], mark?: number}} Bar
 * @typedef {string | {text: string, link: Link} | {badges: Badge[]} | {bar: Bar} | CellList} Cell
 * @typedef {{cells: Cell[]}} CellList
 * @typedef {{kind: "table", title: string, caption: string, columns: [string, string][], rows: Cell[][]}} TableBlock
 * @typedef {{place: number, label: string, tone: Tone}} Mark
 * @typedef {{title: string, ticks: [number, string][], marks: Mark[]}} Axis
 * @typedef {{x: number, y: number, bounds?: [number, number], is_failure: boolean, text: string, link: Link}} Point
 * @typedef {{name: string, points: Point[]}} Line
 * @typedef {{kind: "chart", title: string, caption: string, x: Axis, y: Axis, lines: Line[]}} ChartBlock
 * @typedef {{kind: "figures", figures: {label: string, value: string, note: string}[]}} FiguresBlock
 * @typedef {{badge: Badge | null, subject: Cell | null, text: string}} Note
 * @typedef {{kind: "notes", title: string, notes: Note[]}} NotesBlock
 * @typedef {{kind: "detail", title: string, link: Link}} DetailBlock
 * @typedef {{kind: "grid", title: string, colour: string}} GridBlock
 * @typedef {TableBlock | ChartBlock | FiguresBlock | NotesBlock | DetailBlock | GridBlock} Block
 * @typedef {{name: string, title: string, facts: string, blocks: Block[]}} Problem
 * @typedef {{texts: string[], numbers?: number[], cells: number[]}} Column
 * @typedef {[label: string, number: number | null, parts: string[]]} LabelledLine
 * @typedef {[title: string, lines: (string | LabelledLine)[]]} Section
 * @typedef {{count: number, columns: Record<string, Column | undefined>, details: Record<number, Section[] | undefined>}} Rows
 * @typedef {{title: string, status: Badge | null, answer: string, outcome: string | null, incomplete: string[], facts: [string, string][], commands: string[]}} Heading
 * @typedef {{heading: Heading, solver_noun: string, overview: Block[], problems: Problem[], rows: Rows}} Page
 */

