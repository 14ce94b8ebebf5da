// Usage: node open_page.mjs BROWSER PAGE...
// Prints a line for each page: the median seconds to open it, and to filter its rows by a word.

import { pathToFileURL } from "node:url";

import { PATIENCE_MS, launch } from "../../tests/browser/launch.mjs";

const ROUNDS = 5;

/** Runs in the page, and ends once the browser has drawn what has changed. */
function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** @param {() => Promise<unknown>} work */
async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

/** @param {number[]} values */
function median(values) {
  return values.sort((one, other) => one - other)[Math.floor(values.length / 2)];
}

const [executable, ...files] = process.argv.slice(2);
const browser = await launch(executable);
for (const file of files) {
  const opening = [];
  const filtering = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.setViewport({ width: 1280, height: 800 });
    opening.push(await seconds(async () => {
      await page.goto(String(pathToFileURL(file)));
      await page.waitForSelector("body[data-ready]");
      await page.evaluate(nextFrame);
    }));
    await page.focus("#filter-text");
    filtering.push(await seconds(async () => {
      await page.keyboard.type("7");
      await page.evaluate(nextFrame);
    }));
    await page.close();
  }
  console.log(median(opening), median(filtering));
}
await browser.close();
