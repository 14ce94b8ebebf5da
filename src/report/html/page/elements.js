// Makes elements. Text only ever becomes a text node, so nothing in a report can be markup.

/** @typedef {string | Node} Child */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {Child[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/** @param {string} tag @param {Record<string, string | number>} attributes @param {Child[]} children */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  node.append(...children);
  return node;
}

/** @param {string} text @param {() => void} action */
function button(text, action) {
  const node = element("button", "", text);
  node.type = "button";
  node.addEventListener("click", action);
  return node;
}

/** @param {{text: string, tone: string}} badge */
function badgeElement({ text, tone }) {
  return element("span", `badge ${tone}`, text);
}

/** @param {Link} link */
function addressOf(link) {
  return `#${new URLSearchParams(link)}`;
}

/** @param {Link} link @param {Child[]} children */
function linkElement(link, ...children) {
  const node = element("a", "", ...children);
  node.href = addressOf(link);
  return node;
}

/**
 * A name that wraps after its slashes. Names are never cut, since they often differ only at the end.
 * @param {string} name
 */
function nameElement(name) {
  const node = element("span", "name");
  for (const part of name.split(/(?<=\/)/)) node.append(part, element("wbr", ""));
  node.lastChild?.remove();
  return node;
}

/**
 * A sentence in which flags and commands between backticks are code. Any other backtick may be part of a name.
 * @param {string} text
 */
function sentence(text) {
  const parts = text.split(/`((?:-|ojrun )[^`]*)`/);
  return element("span", "", ...parts.map((part, index) => (index % 2 ? element("code", "", part) : part)));
}

/**
 * A command that wraps between its words, and not at the hyphens of its flags.
 * @param {string} command
 */
function commandElement(command) {
  return element("code", "command", ...command.split(/( +)/).map((word) => (word.trim() ? element("span", "", word) : word)));
}

/** @param {string} title @param {Child[]} children */
function card(title, ...children) {
  return element("section", "card", element("div", "card-top", element("h2", "", title)), ...children);
}

/** @param {string} text */
function caption(text) {
  return text ? element("p", "caption", sentence(text)) : "";
}

const formatCount = new Intl.NumberFormat("en").format;

/** @param {number} value @param {number} least @param {number} most */
function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/**
 * Scrolls as little as possible to show two elements, one above the other. If both do not fit, the
 * upper one wins.
 * @param {Element} upper @param {Element} lower
 */
function reveal(upper, lower) {
  lower.scrollIntoView({ block: "nearest" });
  upper.scrollIntoView({ block: "nearest", inline: "nearest" });
}

