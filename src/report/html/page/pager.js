// The buttons that turn the pages of something long.

class Pager {
  /** The index of the first item that is shown. */
  start = 0;
  count = 0;
  label = element("span", "muted");
  previous = button("Previous", () => this.turn(-1));
  next = button("Next", () => this.turn(1));
  node = element("div", "pager", this.label, this.previous, this.next);

  /** @param {string} noun in the plural @param {number} size of a page @param {() => void} onTurn */
  constructor(noun, size, onTurn) {
    this.noun = noun;
    this.size = size;
    this.onTurn = onTurn;
    this.previous.ariaLabel = `Previous ${noun}`;
    this.next.ariaLabel = `Next ${noun}`;
  }

  /** @param {number} index of an item, whose page becomes the one that is shown @param {number} count */
  goTo(index, count = this.count) {
    this.count = count;
    this.start = index - (index % this.size);
    const end = Math.min(this.start + this.size, count);
    this.label.textContent = `${this.noun} ${formatCount(this.start + 1)} to ${formatCount(end)} of ${formatCount(count)}`;
    // A button that was really disabled would lose the keyboard's focus.
    this.previous.ariaDisabled = String(this.start === 0);
    this.next.ariaDisabled = String(end === count);
    this.node.hidden = count <= this.size;
  }

  /** @param {number} size of a page */
  resize(size) {
    this.size = size;
    this.goTo(this.start);
  }

  /** @param {number} index */
  shows(index) {
    return index >= this.start && index < this.start + this.size;
  }

  /** @template T @param {T[]} items */
  shownOf(items) {
    return items.slice(this.start, this.start + this.size);
  }

  /** @param {number} pages */
  turn(pages) {
    const index = this.start + pages * this.size;
    if (index < 0 || index >= this.count) return;
    this.goTo(index);
    this.onTurn();
  }
}

