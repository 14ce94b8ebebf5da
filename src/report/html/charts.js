// What is drawn on canvases: the grid of variants and cases, and the two plots.

/**
 * @typedef {CanvasRenderingContext2D} Pen
 * @typedef {{place: (value: number) => number, ticks: number[]}} Scale
 * @typedef {{x: number, y: number, sign: string, colour: string, row: Row}} Point
 */

const SERIES_SIGNS = ["●", "▲", "■", "◆", "▼"];
const CELL = 26;
const CASE_LABEL_HEIGHT = 92;

/** The sign and colour of a variant. All but the first few look the same. @param {number} index */
function seriesStyle(index) {
  return index < SERIES_SIGNS.length
    ? { sign: SERIES_SIGNS[index], colour: `series-${index}` }
    : { sign: "+", colour: "muted" };
}

/** @param {string} name a colour of the style sheet */
function themeColour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/** Clears a canvas and matches it to the screen's density. @param {HTMLCanvasElement} canvas */
function freshPen(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${getComputedStyle(canvas).fontFamily}`;
  pen.textBaseline = "middle";
  pen.letterSpacing = "0.1px"; // Turns ligatures off: some fonts would draw the name 3x3 as 3×3.
  return pen;
}

/** @param {Pen} pen @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} align */
function drawText(pen, text, x, y, align, colour = "muted") {
  pen.fillStyle = themeColour(colour);
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/** @param {Pen} pen @param {number} x @param {number} y @param {number} width @param {number} height */
function drawBox(pen, x, y, width, height, colour = "line") {
  pen.fillStyle = themeColour(colour);
  pen.fillRect(Math.round(x), Math.round(y), width, height);
}

/** Drops the start of a long name, because paths differ at the end. @param {Pen} pen @param {string} name @param {number} width */
function shorten(pen, name, width) {
  if (pen.measureText(name).width <= width) return name;
  const letters = [...name].slice(-Math.ceil(width / 4));
  while (letters.length && pen.measureText(`…${letters.join("")}`).width > width) letters.shift();
  return `…${letters.join("")}`;
}

/** @param {Problem} problem @param {number} width the whole chart's */
function variantLabelWidth({ variants }, width) {
  const longest = variants.reduce((most, { name }) => Math.max(most, name.length), 0);
  return Math.round(Math.min(longest * 6.5 + 16, width / 3));
}

/**
 * An axis over whole powers of ten. A zero has no logarithm, so it sits at the start.
 * @param {number[]} values @param {number} start @param {number} end @returns {Scale}
 */
function logScale(values, start, end) {
  const positive = values.filter((value) => value > 0);
  const low = Math.floor(Math.log10(positive.reduce((a, b) => Math.min(a, b), positive[0] ?? 1)));
  const high = Math.max(low + 1, Math.ceil(Math.log10(positive.reduce((a, b) => Math.max(a, b), 0))));
  const step = Math.ceil((high - low) / Math.max(2, Math.abs(end - start) / 48));
  const ticks = [];
  for (let power = high; power >= low; power -= step) ticks.push(10 ** power);
  return { ticks, place: (value) => start + (Math.max(0, Math.log10(value) - low) / (high - low)) * (end - start) };
}

/** @param {Pen} pen @param {Scale} scale @param {number} bottom @param {(value: number) => string} format */
function drawBottomAxis(pen, scale, bottom, format) {
  for (const tick of scale.ticks) {
    drawBox(pen, scale.place(tick), 8, 1, bottom - 8);
    drawText(pen, format(tick), scale.place(tick), bottom + 12, "center");
  }
}

/** @param {Pen} pen @param {Problem} problem @param {number} width @param {number} height @returns {Point[]} */
function layOutLimitPlot(pen, problem, width, height) {
  /** @param {Row} row */
  const isMeasured = (row) => row.cpu_ms !== undefined && Boolean(row.time_limit_ms);
  /** @param {Row} row */
  const percent = (row) => (100 * Number(row.cpu_ms)) / Number(row.time_limit_ms);
  const [left, top, bottom] = [variantLabelWidth(problem, width), 16, height - 22];
  const x = logScale([100, ...problem.rows.filter(isMeasured).map(percent)], left, width - 24);
  drawBottomAxis(pen, x, bottom, (tick) => `${formatNumber(tick)}%`);
  drawBox(pen, x.place(100), 8, 1, bottom - 8, "bad");
  drawText(pen, "limit", x.place(100) - 5, 12, "right", "bad");

  const lane = (bottom - top) / problem.variants.length;
  const lanesPerLabel = Math.ceil(14 / lane);
  return problem.variants.flatMap(({ name, rows }, index) => {
    const middle = top + (index + 0.5) * lane;
    if (index % lanesPerLabel === 0) drawText(pen, shorten(pen, name, left - 10), 0, middle, "left", "text");
    return rows.filter(isMeasured).map((row, position) => ({
      row,
      x: x.place(percent(row)),
      // Steps of the golden ratio spread cases of equal time evenly across the lane.
      y: middle + (((0.5 + position * 0.618034) % 1) - 0.5) * lane * 0.5,
      ...(isFailure(row) ? { sign: "×", colour: "bad" } : { sign: "●", colour: "accent" }),
    }));
  });
}

/** @param {Pen} pen @param {Problem} problem @param {number} width @param {number} height @returns {Point[]} */
function layOutSizePlot(pen, problem, width, height) {
  /** @param {Row} row */
  const isMeasured = (row) => row.cpu_ms !== undefined && row.input_bytes !== undefined;
  const [left, right, bottom] = [54, width - 24, height - 22];
  const plotted = problem.rows.filter(isMeasured);
  const x = logScale(plotted.map((row) => Number(row.input_bytes)), left, right);
  const y = logScale(plotted.map((row) => Number(row.cpu_ms)), bottom, 8);
  drawBottomAxis(pen, x, bottom, (bytes) => {
    const power = Math.min(3, Math.floor(Math.log10(bytes) / 3));
    return `${formatNumber(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
  });
  for (const tick of y.ticks) {
    drawBox(pen, left, y.place(tick), right - left, 1);
    drawText(pen, formatTime(tick), left - 8, y.place(tick), "right");
  }
  return problem.variants.flatMap(({ rows }, index) => {
    const { sign, colour } = seriesStyle(index);
    return rows.filter(isMeasured)
      .map((row) => ({ row, sign, colour, x: x.place(Number(row.input_bytes)), y: y.place(Number(row.cpu_ms)) }));
  });
}

/** Keeps one point of a kind in each small square, which bounds the cost of drawing. @param {Point[]} points */
function thinOut(points) {
  const side = points.length > 2000 ? 4 : 1;
  const bySquare = new Map(points.map((point) => [Math.round(point.x / side) * 4096 + Math.round(point.y / side), point]));
  return bySquare.values();
}

/**
 * Shows a tooltip for the row under the pointer, and chooses it on a click.
 * @param {HTMLCanvasElement} canvas
 * @param {(x: number, y: number) => Row | undefined} rowAt @param {(row: Row) => void} onChoose
 */
function trackPointer(canvas, rowAt, onChoose) {
  canvas.addEventListener("mousemove", (event) => {
    const row = rowAt(event.offsetX, event.offsetY);
    canvas.title = row ? describeRow(row) : "";
    canvas.style.cursor = row ? "pointer" : "";
  });
  canvas.addEventListener("click", (event) => {
    const row = rowAt(event.offsetX, event.offsetY);
    if (row) onChoose(row);
  });
}

class Plot {
  /** @type {Point[]} */ #points = [];
  /** @type {ImageData | undefined} The plot without its ring, so that choosing a row redraws no points. */ #picture;

  /** @param {HTMLCanvasElement} canvas @param {typeof layOutSizePlot} layOut @param {(row: Row) => void} onChoose */
  constructor(canvas, layOut, onChoose) {
    this.canvas = canvas;
    this.layOut = layOut;
    trackPointer(canvas, (x, y) => this.#rowNear(x, y), onChoose);
  }

  /** @param {Problem} problem */
  show(problem) {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!width) return;
    let pen = freshPen(this.canvas);
    this.#points = this.layOut(pen, problem, width, height);
    if (!this.#points.length) {
      pen = freshPen(this.canvas);
      drawText(pen, "No row has these measurements.", width / 2, height / 2, "center");
    }
    pen.textAlign = "center";
    // Failures and named series are drawn over the other points.
    const kinds = [...groupBy(this.#points, (point) => point.colour)];
    for (const [colour, points] of sortedBy(kinds, ([name]) => Number(name !== "accent" && name !== "muted"))) {
      pen.fillStyle = themeColour(colour);
      pen.font = colour === "bad" ? "bold 14px sans-serif" : "9px sans-serif";
      for (const { sign, x, y } of thinOut(points)) pen.fillText(sign, x, y);
    }
    this.#picture = pen.getImageData(0, 0, this.canvas.width, this.canvas.height);
  }

  /** @param {Row} [row] */
  choose(row) {
    const pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
    if (this.#picture) pen.putImageData(this.#picture, 0, 0);
    const point = this.#points.find((candidate) => candidate.row === row);
    if (!point) return;
    pen.strokeStyle = themeColour("text");
    pen.beginPath();
    pen.arc(point.x, point.y, 7, 0, 2 * Math.PI);
    pen.stroke();
  }

  /** @param {number} x @param {number} y */
  #rowNear(x, y) {
    let nearest;
    let least = 8 ** 2;
    for (const point of this.#points) {
      const squared = (point.x - x) ** 2 + (point.y - y) ** 2;
      if (squared < least) [nearest, least] = [point.row, squared];
    }
    return nearest;
  }
}

/** The grid of verdicts. An empty box of its full size scrolls, and a canvas draws the visible part. */
class Grid {
  /** @type {Problem} */ #problem = { name: "", rows: [], variants: [], cases: [], ratios: [] };
  /** @type {Map<string, Row>[]} Each variant's rows by case, made when it first comes into view. */ #cells = [];
  #cursor = { line: -1, column: -1 };
  #left = 0;

  /** @param {HTMLElement} viewport @param {HTMLElement} extent @param {HTMLCanvasElement} canvas @param {(row: Row) => void} onChoose */
  constructor(viewport, extent, canvas, onChoose) {
    this.viewport = viewport;
    this.extent = extent;
    this.canvas = canvas;
    this.onChoose = onChoose;
    viewport.addEventListener("scroll", () => this.#draw());
    viewport.addEventListener("keydown", (event) => this.#moveCursor(event));
    trackPointer(canvas, (x, y) => this.#rowUnder(x - this.#left, y - CASE_LABEL_HEIGHT), onChoose);
  }

  /** Sizes the grid for a problem; `choose` then draws it. @param {Problem} problem */
  show(problem) {
    this.#problem = problem;
    this.#cells = [];
    this.#left = variantLabelWidth(problem, this.viewport.clientWidth);
    // The last case's slanted label overhangs its column.
    this.extent.style.width = `${this.#left + problem.cases.length * CELL + CASE_LABEL_HEIGHT / 2}px`;
    this.extent.style.height = `${CASE_LABEL_HEIGHT + problem.variants.length * CELL}px`;
    this.canvas.style.width = `${this.viewport.clientWidth}px`;
    this.canvas.style.height = `${this.viewport.clientHeight}px`;
  }

  /** @param {Row} [row] */
  choose(row) {
    const { name, variants, cases } = this.#problem;
    if (row?.problem !== name) this.#setCursor(-1, -1);
    else this.#setCursor(variants.findIndex((variant) => variant.name === row.solver), cases.indexOf(row.case));
  }

  /** @param {number} line @param {number} column */
  #setCursor(line, column) {
    const { viewport } = this;
    this.#cursor = { line, column };
    viewport.scrollLeft = clamp(viewport.scrollLeft, this.#left + (column + 1) * CELL - viewport.clientWidth, column * CELL);
    viewport.scrollTop = clamp(viewport.scrollTop, CASE_LABEL_HEIGHT + (line + 1) * CELL - viewport.clientHeight, line * CELL);
    this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #moveCursor(event) {
    const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };
    const step = new Map(Object.entries(steps)).get(event.key);
    if (!step || event.altKey) return;
    event.preventDefault();
    const line = clamp(this.#cursor.line + step[0], 0, this.#problem.variants.length - 1);
    const column = clamp(this.#cursor.column + step[1], 0, this.#problem.cases.length - 1);
    const row = this.#rowAt(line, column);
    if (row) this.onChoose(row);
    else this.#setCursor(line, column);
  }

  /** @param {number} line @param {number} column */
  #rowAt(line, column) {
    this.#cells[line] ??= new Map(this.#problem.variants[line]?.rows.map((row) => [row.case, row]));
    return this.#cells[line].get(this.#problem.cases[column]);
  }

  /** @param {number} x @param {number} y both from the corner where the labels end */
  #rowUnder(x, y) {
    if (x < 0 || y < 0) return undefined;
    return this.#rowAt(Math.floor((y + this.viewport.scrollTop) / CELL), Math.floor((x + this.viewport.scrollLeft) / CELL));
  }

  #draw() {
    const { scrollLeft, scrollTop, clientWidth: width, clientHeight: height } = this.viewport;
    const { variants, cases } = this.#problem;
    const pen = freshPen(this.canvas);
    const lines = visibleIndexes(scrollTop, height - CASE_LABEL_HEIGHT, CELL, variants.length);
    const columns = visibleIndexes(scrollLeft, width - this.#left, CELL, cases.length);
    const xOf = (/** @type {number} */ column) => this.#left + column * CELL - scrollLeft;
    const yOf = (/** @type {number} */ line) => CASE_LABEL_HEIGHT + line * CELL - scrollTop;
    for (const line of lines) {
      for (const column of columns) {
        const isChosen = line === this.#cursor.line && column === this.#cursor.column;
        drawCell(pen, xOf(column), yOf(line), this.#rowAt(line, column), isChosen);
      }
    }
    pen.clearRect(0, 0, this.#left, height);
    for (const line of lines) drawText(pen, shorten(pen, variants[line].name, this.#left - 8), 0, yOf(line) + CELL / 2, "left", "text");
    pen.clearRect(0, 0, width, CASE_LABEL_HEIGHT);
    for (const column of columns) drawCaseLabel(pen, cases[column], xOf(column) + CELL / 2);
  }
}

/** @param {Pen} pen @param {number} x @param {number} y @param {Row | undefined} row @param {boolean} isChosen */
function drawCell(pen, x, y, row, isChosen) {
  if (isChosen) drawBox(pen, x - 1, y - 1, CELL + 1, CELL + 1, "text");
  drawBox(pen, x + 1, y + 1, CELL - 3, CELL - 3, row ? `${toneOf(row.verdict)}-fill` : "card");
  if (row) drawText(pen, VERDICT_SIGNS.get(row.verdict) ?? "!", x + CELL / 2, y + CELL / 2, "center", toneOf(row.verdict));
}

/** @param {Pen} pen @param {string} name @param {number} x */
function drawCaseLabel(pen, name, x) {
  pen.save();
  pen.translate(x, CASE_LABEL_HEIGHT - 6);
  pen.rotate(-Math.PI / 3);
  drawText(pen, shorten(pen, name, CASE_LABEL_HEIGHT), 0, 0, "left");
  pen.restore();
}
