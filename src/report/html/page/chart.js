// Draws a chart of lines at the width that it has, so that its text keeps its size.

const PLOT_HEIGHT = 270;
const LABEL_HEIGHT = 18;
/** The most labels of marks that are stacked above a chart. */
const MOST_MARK_LABELS = 6;
/** Lines differ in their dashes too, for those who cannot tell their colours apart. */
const DASHES = ["", "7 3", "2 3", "10 3 2 3"];

const textRuler = /** @type {CanvasRenderingContext2D} */ (element("canvas", "").getContext("2d"));

/**
 * @typedef {{width: number, left: number, right: number, top: number, bottom: number,
 *   x: (place: number) => number, y: (place: number) => number}} Frame
 */

/** @param {string} text in a chart or the grid */
function widthOf(text) {
  textRuler.font = `600 13px ${getComputedStyle(document.body).fontFamily}`;
  return textRuler.measureText(text).width;
}

/** @param {string} text @param {number} room */
function shortened(text, room) {
  if (widthOf(text) <= room) return text;
  const letters = [...text].slice(0, Math.max(0, Math.floor(room / 3)));
  while (letters.length && widthOf(`${letters.join("")}…`) > room) letters.pop();
  return `${letters.join("")}…`;
}

/** @param {ChartBlock} block */
function chartCard(block) {
  const holder = element("div", "chart");
  let drawnWidth = 0;
  const draw = () => {
    const width = holder.clientWidth;
    if (width === 0 || width === drawnWidth) return;
    drawnWidth = width;
    holder.replaceChildren(...chartParts(block, width));
  };
  return { node: card(block.title, holder, caption(block.caption)), draw };
}

/** @param {ChartBlock} block @param {number} width */
function chartParts(block, width) {
  const namesWidth = Math.max(...block.lines.map((line) => widthOf(line.name))) + 16;
  const hasSeveral = block.lines.length > 1;
  const hasNamesBeside = hasSeveral && namesWidth < width / 4;
  const left = Math.max(...block.y.ticks.map(([, label]) => widthOf(label))) + 10;
  const right = width - (hasNamesBeside ? namesWidth : 8);
  const top = 30 + Math.min(block.x.marks.length, MOST_MARK_LABELS) * LABEL_HEIGHT;
  const bottom = top + PLOT_HEIGHT;
  /** @type {Frame} */
  const frame = {
    width, left, right, top, bottom,
    x: (place) => left + place * (right - left),
    y: (place) => bottom - place * PLOT_HEIGHT,
  };
  const label = `${block.title}. The tables have the numbers.`;
  const chart = shape("svg", { viewBox: `0 0 ${width} ${bottom + 44}`, role: "img", "aria-label": label });
  chart.append(...yAxis(block.y, frame), ...xAxis(block.x, frame), ...commitMarks(block.x.marks, frame));
  chart.append(...block.lines.map((line, index) => lineShape(line, index, frame)));
  if (hasNamesBeside) chart.append(...namesBeside(block.lines, frame));
  return hasSeveral && !hasNamesBeside ? [chart, legend(block.lines)] : [chart];
}

/** @param {Axis} axis @param {Frame} frame */
function yAxis(axis, { left, right, y }) {
  const shapes = [shape("text", { class: "axis-title", x: 0, y: 13 }, axis.title)];
  let lastLabelled = Infinity;
  for (const [place, label] of axis.ticks) {
    shapes.push(shape("line", { class: "rule", x1: left, x2: right, y1: y(place), y2: y(place) }));
    if (lastLabelled - y(place) < LABEL_HEIGHT) continue;
    lastLabelled = y(place);
    shapes.push(shape("text", { x: left - 8, y: y(place) + 4, "text-anchor": "end" }, label));
  }
  for (const { place, label, tone } of axis.marks) {
    shapes.push(shape("line", { class: `mark ${tone}`, x1: left, x2: right, y1: y(place), y2: y(place) }));
    shapes.push(shape("text", { class: `mark-label ${tone}`, x: left + 6, y: y(place) - 6 }, label));
  }
  return shapes;
}

/** @param {Axis} axis @param {Frame} frame */
function xAxis(axis, { width, left, right, top, bottom, x }) {
  const shapes = [shape("text", { class: "axis-title", x: (left + right) / 2, y: bottom + 40, "text-anchor": "middle" }, axis.title)];
  let freeFrom = 0;
  for (const [place, label] of axis.ticks) {
    const half = widthOf(label) / 2;
    const middle = clamp(x(place), half, width - half);
    // A label that would touch the one before is left out.
    if (middle - half < freeFrom) continue;
    freeFrom = middle + half + 10;
    shapes.push(shape("line", { class: "rule", x1: x(place), x2: x(place), y1: top, y2: bottom + 4 }));
    shapes.push(shape("text", { x: middle, y: bottom + 19, "text-anchor": "middle" }, label));
  }
  return shapes;
}

/** @param {Mark[]} marks @param {Frame} frame */
function commitMarks(marks, { width, top, bottom, x }) {
  const shapes = [];
  const labels = [];
  for (const [index, { place, label, tone }] of marks.entries()) {
    const hasLabel = index < MOST_MARK_LABELS;
    const labelY = 36 + index * LABEL_HEIGHT;
    shapes.push(shape("line", { class: `mark ${tone}`, x1: x(place), x2: x(place), y1: hasLabel ? labelY - 11 : top, y2: bottom }));
    if (!hasLabel) continue;
    const isToTheRight = x(place) < width / 2 || widthOf(label) + 8 < width - x(place);
    const room = (isToTheRight ? width - x(place) : x(place)) - 8;
    const position = { x: x(place) + (isToTheRight ? 6 : -6), y: labelY, "text-anchor": isToTheRight ? "start" : "end" };
    labels.push(shape("text", { class: `mark-label ${tone}`, ...position }, shortened(label, room)));
  }
  return [...shapes, ...labels];
}

/** @param {Line} line @param {number} index @param {Frame} frame */
function lineShape({ name, points }, index, { x, y }) {
  const group = shape("g", { class: `series series-${index}` });
  if (points.some((point) => point.bounds)) {
    const [lows, highs] = [0, 1].map((side) => points.map((point) => `${x(point.x)},${y(point.bounds?.[side] ?? point.y)}`));
    group.append(shape("polygon", { points: [...highs, ...lows.reverse()].join(" ") }));
  }
  const corners = points.map((point) => `${x(point.x)},${y(point.y)}`).join(" ");
  group.append(shape("polyline", { points: corners, "stroke-dasharray": DASHES[index % DASHES.length] }));
  for (const point of points) {
    const sign = point.is_failure ? shape("path", { d: "M-5,-5 L5,5 M-5,5 L5,-5" }) : shape("circle", { r: 4 });
    const parts = [shape("title", {}, `${name}, ${point.text}`), shape("circle", { class: "target", r: 11 }), sign];
    // The keyboard reaches the same rows through the list.
    const attributes = { href: addressOf(point.link), tabindex: -1, transform: `translate(${x(point.x)},${y(point.y)})` };
    group.append(shape("a", attributes, ...parts));
  }
  return group;
}

/**
 * Each line's name at the height of its last point, moved just enough not to overlap another.
 * @param {Line[]} lines @param {Frame} frame
 */
function namesBeside(lines, { right, bottom, y }) {
  const names = lines.map(({ name, points }, index) => ({ name, index, height: y(points[points.length - 1].y) }));
  names.sort((one, other) => one.height - other.height);
  let lowest = -Infinity;
  for (const name of names) {
    name.height = Math.max(name.height, lowest + LABEL_HEIGHT);
    lowest = name.height;
  }
  let highest = bottom + LABEL_HEIGHT;
  for (const name of names.reverse()) {
    name.height = Math.min(name.height, highest - LABEL_HEIGHT);
    highest = name.height;
  }
  return names.map(({ name, index, height }) => shape("text", { class: `line-name series-${index}`, x: right + 10, y: height + 4 }, name));
}

/** @param {Line[]} lines */
function legend(lines) {
  const keys = lines.map(({ name }, index) => {
    const stroke = shape("polyline", { points: "0,5 26,5", "stroke-dasharray": DASHES[index % DASHES.length] });
    return element("span", "key", shape("svg", { class: `series series-${index}`, width: 26, height: 10 }, stroke), nameElement(name));
  });
  return element("p", "legend", ...keys);
}

