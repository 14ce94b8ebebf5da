// The HTML report in a real browser. `cargo test html::` runs this once for each browser.

import assert from "node:assert/strict";
import { test } from "node:test";

import { DESKTOP, PHONE, chosen, cutOff, isInView, listed, open, page, putAtBottom, tabTo, texts } from "./pages.mjs";
import { LONG_FOLDER, MARKUP, REPORTS } from "./reports.mjs";

const FIRST_BLOCK = "#blocks > :first-child";

test("the top has a title, the date, the commit and the command", async () => {
  await open("contest");
  assert.equal(await page.title(), "Failed · Run of 4 problems · ojrun");
  assert.deepEqual(await texts("#facts .fact"), ["date 2026-01-31 09:30 UTC", "commit 3fa2c1d"]);
  assert.deepEqual(await texts("#commands"), ["ojrun --html report.html"]);
});

test("many problems start with an overview, the worst first", async () => {
  await open("contest");
  assert.deepEqual(await texts(`${FIRST_BLOCK} td.is-name`), ["b", `${LONG_FOLDER}-2`, "a", `${LONG_FOLDER}-1`]);
  await page.click(`${FIRST_BLOCK} td.is-name a`);
  assert.deepEqual(await texts(`#problem h2, ${FIRST_BLOCK} :is(h2, h3)`), ["b", "First failure", "WA main.c on case 4"]);
  await page.evaluate(() => history.back());
  await page.waitForSelector("#problem[hidden]");
  assert.deepEqual(await texts(`${FIRST_BLOCK} h2`), ["Problems, worst first"]);
});

test("a comparison starts with the ranking and its bounds, and has labelled lines", async () => {
  await open("comparison");
  assert.deepEqual(await texts("h1"), ["fast.c is the fastest; slow.c takes 5.5 times as much CPU time."]);
  assert.deepEqual(await texts(`${FIRST_BLOCK} tbody tr`), ["1 fast.c 1 reference", "2 slow.c 5.500 5.250 to 5.750 2 MiB"]);
  assert.equal((await page.$$(".chart .series polyline")).length, 2);
  assert.deepEqual((await texts(".chart :is(.line-name, .axis-title)")).sort(), ["CPU time", "fast.c", "input size", "slow.c"]);
  await page.click(".chart .series-1 a:last-child");
  assert.equal(await chosen(), "slow.c:8");
});

test("scores are relative, and say which direction is better", async () => {
  await open("scores");
  assert.deepEqual(await texts("h1"), ["Passed beam.py ranks first; lower scores are better."]);
  assert.deepEqual(await texts(`${FIRST_BLOCK} td.is-result`), ["100.00%", "50.00%"]);
});

test("the gate starts with what got worse, and no slower solver is ok or the same", async () => {
  await open("gate");
  assert.deepEqual(await texts(`h1, ${FIRST_BLOCK} li`), ["Failed c.c got worse.", "FAILED c.c takes 1.50 times the CPU time."]);
  const solvers = "#blocks > :nth-child(3)";
  assert.deepEqual(await texts(`${solvers} td:is(.is-name, .is-result)`), ["c.c", "REGRESSED", "b.c", "slower", "a.c", "ok"]);
  assert.deepEqual(await texts(`${solvers} .is-result .good`), ["ok"]);
  assert.doesNotMatch((await texts("main"))[0], /\bsame\b(?! size)/);
});

test("a setter's problem starts with the cases that catch each wrong solver", async () => {
  await open("setter");
  const lines = ["time_limit_exceeded/b.py only 1 case TLE 6", "time_limit_exceeded/a.py 2 cases TLE 5, 6"];
  assert.deepEqual(await texts(`${FIRST_BLOCK} tbody tr`), lines);
  assert.match((await texts(".notes li"))[0], /^Time limits from 18.0 ms to .*1.01 s .* accepted\/a.py/);
});

test("a history, a class and an evaluation each answer their question", async () => {
  await open("history");
  assert.deepEqual(await texts("h1, .mark-label"), ["1 slowdown.", "slower: Change 2"]);
  await open("grades");
  assert.deepEqual(await texts("h1, .figure:first-child"), [REPORTS.grades.class.conclusion, "median total 75"]);
  await open("evaluation");
  assert.deepEqual(await texts("h1"), ["pass@1 is 75.0%, from 4 samples."]);
});

test("a run that --allow-skip lets pass says so", async () => {
  await open("skipped", { flags: ["--allow-skip"] });
  assert.deepEqual(await texts("h1 .badge, #incomplete"), ["Passed"]);
  await open("skipped");
  assert.deepEqual(await texts("h1 .badge"), ["Incomplete"]);
  assert.match((await texts("#incomplete"))[0], /--allow-skip accepts that/);
});

test("Enter in a filtered list opens the first listed row", async () => {
  await open("contest", { hash: "#problem=b&row=157" });
  assert.equal(await chosen(), "main.c:4");
  await page.type("#filter-text", "main.py 22");
  await tabTo(".list tbody");
  await page.keyboard.press("Enter");
  assert.equal(await chosen(), "main.py:22");
});

test("a double click on a failing row low on the page opens that row", async () => {
  await open("contest", { hash: "#problem=b&solver=main.py&row=185" });
  const { x, y } = await putAtBottom(".list tr[data-row='205']");
  await page.mouse.click(x, y, { count: 2 });
  assert.equal(await chosen(), "main.py:22");
  assert.ok(await isInView(".is-chosen"));
  // The second click has not reached the detail that came under the pointer.
  assert.equal(await page.evaluate(() => String(getSelection())), "");
});

test("the next failure is the next among the listed rows", async () => {
  await open("contest", { hash: "#problem=b" });
  await page.select("#filter-solver", "main.py");
  for (const expected of ["main.py:2", "main.py:22", "main.py:2"]) {
    await page.click("#next-failure");
    assert.equal(await chosen(), expected);
  }
  await page.keyboard.press("n");
  assert.equal(await chosen(), "main.py:22");
  assert.deepEqual(await texts("#problem h2, #row-count"), ["b", "30 of 60 rows"]);
});

test("the verdict menu counts the chosen problem's rows", async () => {
  const menu = () => page.$$eval("#filter-verdict option", (options) => options.map((option) => option.text).join());
  await open("contest");
  assert.equal(await menu(), "All verdicts (214),Failures (4),AC (210),RE (1),WA (3)");
  await page.click(`${FIRST_BLOCK} td.is-name a`);
  assert.equal(await menu(), "All verdicts (60),Failures (3),AC (57),WA (3)");
  await page.select("#filter-verdict", "WA");
  assert.deepEqual(await listed(), ["main.c:4", "main.py:2", "main.py:22"]);
});

test("long names and scores of seven digits are whole", async () => {
  for (const screen of [DESKTOP, PHONE]) {
    await open("scores", { screen });
    assert.deepEqual((await texts("td[data-column=score]")).slice(0, 2), ["1234561", "1234562"]);
    assert.deepEqual(await cutOff("td, th"), []);
    await open("setter", { screen });
    const names = ["accepted/a.py", "time_limit_exceeded/a.py", "time_limit_exceeded/b.py"];
    assert.deepEqual(await texts(".grid tbody th"), names);
    assert.deepEqual((await texts(".chart :is(.line-name, .key)")).sort(), names);
    assert.deepEqual(await cutOff("td, th, .name"), []);
    await open("contest", { screen, hash: "#q=very-end+7" });
    assert.equal(new Set(await texts("td[data-column=problem]")).size, 2);
    assert.deepEqual(await cutOff("td, th, .scrolls"), []);
  }
});

test("a shared address and a click on an AC row bring the row and its detail into view", async () => {
  for (const screen of [DESKTOP, PHONE]) {
    await open("contest", { screen, hash: "#problem=a&sort=cpu&order=desc" });
    await page.click("[aria-label='Next rows']");
    const { x, y } = await putAtBottom(".list tbody tr:nth-child(20)");
    await page.mouse.click(x, y);
    assert.equal(await chosen(), "main.c:18");
    assert.ok(await isInView(".is-chosen") && await isInView(".list .detail"));
    await open("contest", { screen, hash: await page.evaluate(() => location.hash) });
    assert.equal(await chosen(), "main.c:18");
    assert.ok(await isInView(".is-chosen") && await isInView(".list .detail"));
  }
});

test("a failure's detail is whole, and its diff has the terminal's labels", async () => {
  await open("contest", { hash: "#problem=b&solver=main.py&case=22" });
  assert.ok(await isInView(".list .detail"));
  assert.deepEqual(await cutOff(".detail-line, .detail-line *"), []);
  assert.deepEqual(await texts(".list .labelled"), ["1 2", "expected 2 5 -1 7", "output 2 5 1 7"]);
  assert.deepEqual(await texts(".list mark"), ["-1", "1"]);
});

test("a phone shows each row's verdict and time", async () => {
  await open("contest", { screen: PHONE, hash: "#verdict=RE" });
  for (const column of ["verdict", "solver", "case", "cpu"]) assert.ok(await isInView(`td[data-column=${column}]`), column);
});

test("no page is wider than a phone, or has small text there", async () => {
  for (const name of /** @type {(keyof typeof REPORTS)[]} */ (Object.keys(REPORTS))) {
    await open(name, { screen: PHONE });
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), name);
    const sizes = await page.$$eval("body *", (nodes) => nodes.map((node) => parseFloat(getComputedStyle(node).fontSize)));
    assert.ok(Math.min(...sizes) >= 13, name);
    // A chart that was drawn for another width would scale its text.
    const scales = await page.$$eval(".chart > svg", (charts) => charts.map((chart) => chart.clientWidth / chart.viewBox.baseVal.width));
    assert.ok(scales.every((scale) => Math.abs(scale - 1) < 0.01), name);
  }
});

test("a print has every row", async () => {
  /** @param {string} selector @returns {Promise<number>} how many of these the browser has when it prints */
  const printed = async (selector) => {
    await page.evaluate((own) => addEventListener("beforeprint", () => {
      document.body.dataset.printed = String(document.querySelectorAll(own).length);
    }), selector);
    await page.pdf({ timeout: 0 });
    return page.evaluate(() => Number(document.body.dataset.printed));
  };
  await open("contest");
  assert.equal(await printed(".list tr[data-row]"), 214);
  await page.waitForFunction(() => document.querySelectorAll(".list tr[data-row]").length === 25);
  await open("grades");
  assert.equal(await printed("#blocks > :nth-child(2) tbody tr, .grid tbody tr"), 80);
});

test("the grid is coloured by verdict, time or score", async () => {
  const colours = () => page.$$eval(".grid [data-row]", (cells) => new Set(cells.map((cell) => getComputedStyle(cell).backgroundColor)).size);
  await open("scores");
  assert.deepEqual([await colours(), (await texts(".grid [data-row]"))[0]], [2, "1234561"]);
  await page.click(".choice button:nth-child(2)");
  assert.deepEqual([await colours(), (await texts(".grid [data-row]"))[0]], [4, "3.00 ms"]);
  await page.click(".choice button:nth-child(1)");
  assert.deepEqual([await colours(), (await texts(".grid [data-row]"))[0]], [1, "AC"]);
});

test("a grid of many cases has pages that fit, below the groups' scores", async () => {
  await open("groups");
  assert.deepEqual(await texts("#blocks > :nth-child(2) tr"), ["solver small (of 30) large (of 70) total (of 100)", "main.c 30 0 30"]);
  const cases = [];
  do {
    if (cases.length) await page.click("[aria-label='Next cases']");
    assert.deepEqual(await cutOff("#grid .scrolls"), []);
    cases.push(...await texts(".grid thead th"));
  } while (await page.$("[aria-label='Next cases'][aria-disabled=false]"));
  assert.deepEqual(cases, REPORTS.groups.rows.map((row) => row.case));
});

test("the keyboard alone reaches a problem, a cell of its grid and its last row", async () => {
  await open("contest");
  await tabTo("#blocks");
  await page.keyboard.press("Enter");
  await tabTo(".grid");
  for (const key of /** @type {const} */ (["ArrowRight", "ArrowDown", "Enter"])) await page.keyboard.press(key);
  assert.deepEqual(await texts(".grid-detail h3"), ["WA main.py on case 2"]);
  assert.ok(await isInView(".grid [aria-selected]"));
  await tabTo(".list tbody");
  for (const key of /** @type {const} */ (["End", "ArrowUp", "Enter"])) await page.keyboard.press(key);
  assert.equal(await chosen(), "main.py:29");
  await page.keyboard.press("Escape");
  assert.equal(await chosen(), "");
});

test("users' text stays text, and is sorted and filtered like any other", async () => {
  await open("markup", { hash: "#row=0&theme=dark" });
  assert.equal(await page.$("img"), null);
  for (const selector of ["#title", "#commands", "#incomplete", ".notes", ".grid", ".list .is-input", ".list .is-hint", ".list .is-repeat"]) {
    assert.ok((await texts(selector))[0].includes(MARKUP), selector);
  }
  const policy = await page.$eval("meta[http-equiv]", (meta) => meta.content);
  assert.match(policy, /^default-src 'none';.* require-trusted-types-for 'script'$/);
  await open("markup", { hash: "#verdict=WA&sort=cpu&order=desc" });
  assert.deepEqual(await listed(), [`${MARKUP}:__proto__`, `${MARKUP}:${MARKUP}`]);
  await open("markup", { hash: "#q=construct&sort=__proto__&row=x&colour=constructor" });
  assert.deepEqual(await listed(), [`${MARKUP}:constructor`]);
});
