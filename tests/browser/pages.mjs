// Writes the pages into the working folder, and opens them in the browser that $BROWSER names.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { after, afterEach } from "node:test";
import { pathToFileURL } from "node:url";

import { PATIENCE_MS, launch } from "./launch.mjs";
import { REPORTS } from "./reports.mjs";

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 360, height: 740 };

const browser = await launch(String(process.env.BROWSER));
export const page = await browser.newPage();
page.setDefaultTimeout(PATIENCE_MS);
after(() => browser.close());

/** @type {string[]} What the page has thrown, or has been refused by its own security policy. */
const errors = [];
page.on("pageerror", (error) => errors.push(String(error)));
page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
afterEach(() => assert.deepEqual(errors.splice(0), []));

/** @type {Set<string>} */
const written = new Set();
let visits = 0;

/**
 * Loads a report's page anew.
 * @param {keyof typeof REPORTS} name
 * @param {{hash?: string, screen?: typeof DESKTOP, flags?: string[]}} options
 */
export async function open(name, { hash = "", screen = DESKTOP, flags = [] } = {}) {
  const file = `${name}${flags.join("")}.html`;
  if (!written.has(file)) {
    writeFileSync(`${name}.json`, JSON.stringify({ version: 1, ...REPORTS[name] }));
    const run = spawnSync(String(process.env.OJRUN), ["report", `${name}.json`, "--html", file, ...flags], { encoding: "utf8" });
    assert.ok(run.stdout.includes(file), run.stdout + run.stderr);
    written.add(file);
  }
  await page.setViewport(screen);
  // With only another hash, the browser would keep the page that it has.
  visits += 1;
  await page.goto(`${pathToFileURL(file)}?${visits}${hash}`);
  await page.waitForSelector("body[data-ready]");
}

/** The text of each element that is shown, with single spaces. @param {string} selector */
export function texts(selector) {
  return page.$$eval(selector, (nodes) => nodes
    .filter((node) => node.checkVisibility())
    .map((node) => (node instanceof HTMLElement ? node.innerText : String(node.textContent)).replace(/\s+/g, " ").trim()));
}

/** The solver and the case of each row that is listed, or that also has this class. */
export function listed(className = "") {
  return page.$$eval(`.list tr[data-row]${className}`, (lines) => lines.map((line) =>
    ["solver", "case"].map((name) => line.querySelector(`[data-column=${name}]`)?.textContent).join(":")));
}

export async function chosen() {
  return (await listed(".is-chosen")).join();
}

/** Whether the whole element is on the screen. @param {string} selector */
export function isInView(selector) {
  return page.$eval(selector, (node) => {
    const { top, bottom, left, right, height } = node.getBoundingClientRect();
    return height > 0 && top >= -1 && left >= -1 && bottom <= innerHeight + 1 && right <= innerWidth + 1;
  });
}

/** The texts of the elements in which something is cut off or has to be scrolled to. @param {string} selector */
export function cutOff(selector) {
  return page.$$eval(selector, (nodes) => nodes
    .filter((node) => node.clientWidth > 0 && (node.scrollWidth > node.clientWidth + 1 || node.scrollHeight > node.clientHeight + 2))
    .map((node) => String(node.textContent).slice(0, 80)));
}

/** Scrolls an element to the screen's lower edge, and returns its middle. @param {string} selector */
export function putAtBottom(selector) {
  return page.$eval(selector, (node) => {
    node.scrollIntoView({ block: "end" });
    const { x, y, width, height } = node.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** Presses Tab until the focus is inside an element. @param {string} selector */
export async function tabTo(selector) {
  for (let presses = 0; presses < 60; presses += 1) {
    await page.keyboard.press("Tab");
    if (await page.evaluate((own) => Boolean(document.activeElement?.closest(own)), selector)) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}
