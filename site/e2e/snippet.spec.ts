import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createShareFragment } from "../../jsbridge/files/index.ts";
import { loadSample } from "../../jsbridge/samples/index.ts";
import { expect, expectAccessible, phone, siteDirectory } from "./testing/fixtures.ts";
import { buildSnippetHtml, getSnippet, runSnippet, test } from "./testing/host.ts";
import { buildCreateTableCommand, getButton, getPane } from "./testing/playground.ts";

const buildOrdersQuery = (user) => `SELECT UserId, Amount FROM Orders WHERE UserId = '${user}'`;
const shop = buildSnippetHtml('sample="shop"', buildOrdersQuery("U001"));
const addOrder = "INSERT INTO Orders VALUE {'UserId': 'U009', 'Date': '2025-07-01', 'Amount': 4321}";

test("snippet.js is at most 12 KB gzip", async () => {
  for (const file of ["snippet.js", "../snippet.js"]) {
    expect(gzipSync(await readFile(join(siteDirectory, file))).length).toBeLessThanOrEqual(12_000);
  }
});

test("20 snippets from another origin load nothing until Run, then one engine", async ({ page, context, host }) => {
  const users = Array.from({ length: 20 }, (_, index) => `U00${(index % 5) + 1}`);
  const url = await host.publish(
    users.map((user) => buildSnippetHtml('sample="shop"', buildOrdersQuery(user))).join(""),
  );
  const requests = [];
  context.on("request", (request) => {
    if (request.url().startsWith("http")) requests.push(request.url());
  });
  await page.goto(url, { waitUntil: "networkidle" });
  await getSnippet(page, 19).scrollIntoViewIfNeeded();
  expect(requests.sort()).toEqual([url, `${url}style.css`, host.scriptUrl].sort());

  await getButton(getSnippet(page), "Run").hover();
  await expect.poll(() => requests.join()).toContain(".bin");
  await page.$$eval("dynascope-snippet", (snippets) => Promise.all(snippets.map((snippet) => snippet.run())));
  for (const [index, user] of users.entries())
    await expect(getPane(getSnippet(page, index), "Results")).toContainText(user);
  expect(requests.filter((url) => url.endsWith(".bin"))).toHaveLength(1);
  expect(page.workers()).toHaveLength(1);
});

test("a reader edits, runs, gets a syntax error, resets and opens the playground", async ({ page, context, host }) => {
  await page.goto(await host.publish(shop));
  const request = page.getByRole("textbox", { name: "Request" });
  await request.fill(`${addOrder};\n${buildOrdersQuery("U009")}`);
  await request.press("Control+Enter");
  await expect(getPane(page, "Results")).toContainText("4321");
  await expect(getPane(page, "Capacity")).toContainText("0.5 RCU");
  await expect(getPane(page, "Partitions")).toContainText("2025-07-01 (returned)");
  await expectAccessible(page);

  await runSnippet(getSnippet(page));
  await expect(page.getByRole("alert"), "each run starts from the initial data").toHaveCount(0);
  await runSnippet(getSnippet(page), "aws dynamodb scan --tabel-name Orders");
  await expect(page.getByRole("alert")).toContainText("Line 1, column 19");
  await getButton(page, "Reset").click();
  await expect(request).toHaveValue(buildOrdersQuery("U001"));
  await expect(page.getByRole("alert")).toHaveCount(0);

  await request.fill(buildOrdersQuery("U002"));
  const [playground] = await Promise.all([context.waitForEvent("page"), getButton(page, "Open in playground").click()]);
  await expect(playground.getByRole("textbox", { name: "Request", exact: true })).toHaveText(buildOrdersQuery("U002"));
  await getButton(playground, "Run").click();
  await expect(getPane(playground, "Results")).toContainText("450");
});

test("Next page and Fetch all add pages to the result", async ({ page, host }) => {
  await page.goto(
    await host.publish(buildSnippetHtml('sample="shop"', "aws dynamodb scan --table-name Orders --limit 1")),
  );
  await runSnippet(getSnippet(page));
  await getButton(page, "Next page").click();
  await expect(getPane(page, "Results")).toContainText("2 items");
  await getButton(page, "Fetch all").click();
  await expect(getPane(page, "Results")).toContainText("last page");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("the second click of a double click on Run does not run again", async ({ page, host }) => {
  await page.goto(await host.publish(buildSnippetHtml('sample="shop" database="orders"', addOrder)));
  await runSnippet(getSnippet(page));
  // Pressing the button with a click count of 2 sends only the second click, after the first run has ended.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await expect(page.locator(".snippet[aria-busy=false]")).toBeAttached();
  await expect(page.getByRole("alert"), "a second INSERT would fail as a duplicate").toHaveCount(0);
});

test.describe("on a touch screen", () => {
  test.use(phone);

  test("the first tap on Run after an edit runs the snippet", async ({ page, host }) => {
    await page.goto(await host.publish(shop));
    const runButton = getButton(page, "Run");
    const request = page.getByRole("textbox");
    await request.tap();
    await request.fill(`${addOrder};\n${buildOrdersQuery("U009")}`);
    const boxWhileEditing = await runButton.boundingBox();
    await runButton.tap();
    await expect(getPane(page, "Results")).toContainText("4321");
    expect(await runButton.boundingBox()).toEqual(boxWhileEditing);
  });
});

test("setup commands stay hidden, and each side gets its own database", async ({ page, host }) => {
  const buildPutScript = (id) => `INSERT INTO Notes VALUE {'Id': '${id}'};\nSELECT * FROM Notes`;
  const sides = buildSnippetHtml(
    'setup="notes" panes="results" labels="Left | Right"',
    buildPutScript("left"),
    buildPutScript("right"),
  );
  const hidden = "<pre hidden>INSERT INTO Notes VALUE {'Id': 'first'}</pre></dynascope";
  const table = `<pre id="notes" hidden>${buildCreateTableCommand("Notes", "Id:S")}</pre>`;
  await page.goto(await host.publish(table + sides.replace("</dynascope", hidden)));
  await expect(page.getByRole("textbox")).toHaveCount(2);
  await expect(page.getByRole("textbox", { name: "Request Right" })).toHaveValue(buildPutScript("right"));
  await runSnippet(getSnippet(page));
  await expect(getPane(page, "Results")).toContainText([/2 items.*left/, /2 items.*right/]);
  await expect(getPane(page, "Results")).toContainText(["first", "first"]);
  await expect(getPane(page, "Capacity")).toHaveCount(0);
});

test("a shared database runs earlier snippets first, lags until its clock advances, and resets all its snippets", async ({
  page,
  host,
}) => {
  const write = buildSnippetHtml('sample="shop" database="a" lag="500ms"', addOrder);
  await page.goto(await host.publish(write + buildSnippetHtml('sample="shop" database="a"', buildOrdersQuery("U009"))));
  const [first, second] = [getSnippet(page, 0), getSnippet(page, 1)];
  await runSnippet(second);
  await expect(getPane(first, "Results")).toContainText("1 write");
  await expect(getPane(second, "Results")).toContainText(/0 items.*Possibly stale/);
  await getButton(second, "+1 s").click();
  await expect(getPane(second, "Partitions")).toContainText("up to date");
  await runSnippet(second);
  await expect(getPane(second, "Results")).toContainText("4321");

  await getButton(second, "Reset").click();
  await expect(getPane(page, "Results")).toHaveCount(0);
  await runSnippet(first);
  await expect(getPane(first, "Results")).toContainText("1 write");
});

test("an invalid snippet attribute is reported", async ({ page, host }) => {
  await page.goto(await host.publish(buildSnippetHtml('sample="shops"', buildOrdersQuery("U001"))));
  await runSnippet(getSnippet(page));
  await expect(page.getByRole("alert")).toContainText('sample="shops" must be one of shop, music');
});

for (const [part, pattern] of Object.entries({ runtime: /snippet-.*\.js/, worker: /worker-.*\.js/, engine: /\.bin/ })) {
  test(`when the ${part} cannot load, the code stays and Retry works`, async ({ page, context, host, guard }) => {
    guard.expectedErrors.push(/Failed to load resource/);
    await context.route(pattern, (route) => route.abort());
    await page.goto(await host.publish(shop));
    await runSnippet(getSnippet(page));
    await expect(page.getByRole("alert")).toContainText("The engine is not available");
    await expect(page.getByRole("textbox")).toHaveValue(buildOrdersQuery("U001"));
    await context.unroute(pattern);
    await getButton(page, "Retry").click();
    await expect(getPane(page, "Results")).toContainText("800");
    await expect(page.getByRole("alert")).toHaveCount(0);
  });
}

test("a single-page site mounts, refills and unmounts snippets, and their databases are freed", async ({
  page,
  host,
}) => {
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    window.openDatabases = 0;
    Worker.prototype.postMessage = function (message) {
      window.openDatabases += { open: 1, close: -1 }[message.method] ?? 0;
      post.call(this, message);
    };
  });
  const template = `<template>${buildSnippetHtml('sample="shop" database="a"', addOrder)}${shop}</template><main></main>`;
  await page.goto(await host.publish(template));
  const openDatabases = () => page.evaluate("openDatabases");
  for (let visit = 0; visit < 2; visit++) {
    await page.evaluate(() => {
      document.querySelector("main").replaceChildren(document.querySelector("template").content.cloneNode(true));
    });
    await runSnippet(getSnippet(page, 0));
    await runSnippet(getSnippet(page, 1));
    await expect(getPane(page, "Results")).toContainText(["1 write", "800"]);
    await expect.poll(openDatabases).toBe(2);
  }

  await page.$eval("main > :last-child code", (code, text) => code.replaceChildren(text), buildOrdersQuery("U003"));
  await expect(getSnippet(page, 1).getByRole("textbox")).toHaveValue(buildOrdersQuery("U003"));
  await expect.poll(openDatabases).toBe(1);
  await page.$eval("main", (main) => {
    main.firstChild.run();
    main.replaceChildren();
  });
  await expect.poll(openDatabases).toBe(0);
});

test("styles are isolated in both directions, and the theme follows the page", async ({ page, host }) => {
  const css = `body { font: italic 30px serif; text-transform: uppercase } button, td { color: red }
    html.night { color: oklch(0.95 0 0) } html.scheme { color-scheme: dark } html.auto { color-scheme: light dark }`;
  await page.goto(await host.publish(`<p class="card">Page</p>${shop}`, { css }));
  await runSnippet(getSnippet(page));
  const cell = page.getByRole("cell", { name: "800" });
  for (const [name, value] of Object.entries({
    "font-style": "normal",
    "text-transform": "none",
    "font-size": "12px",
  })) {
    await expect(cell).toHaveCSS(name, value);
  }
  await expect(page.getByText("Page", { exact: true })).toHaveCSS("border-top-width", "0px");

  const [onLight, onDark] = ["rgb(26, 34, 51)", "rgb(230, 234, 242)"];
  const setRootAttribute = (name, value) =>
    page.$eval("html", (html, pair) => html.setAttribute(...pair), [name, value]);
  for (const [name, value] of [
    ["class", "dark"],
    ["data-theme", "dark"],
    ["class", "night"],
    ["class", "scheme"],
  ]) {
    await expect(cell).toHaveCSS("color", onLight);
    await setRootAttribute(name, value);
    await expect(cell, `${name}=${value}`).toHaveCSS("color", onDark);
    await setRootAttribute(name, "");
  }
  await page.emulateMedia({ colorScheme: "dark" });
  await expect(cell, "a page with no dark theme stays light").toHaveCSS("color", onLight);
  await setRootAttribute("class", "auto");
  await expect(cell).toHaveCSS("color", onDark);
  await page.emulateMedia({ colorScheme: "light" });
  await expect(cell).toHaveCSS("color", onLight);
});

test.describe("in a Japanese browser", () => {
  test.use({ locale: "ja-JP" });

  test("snippets default to Japanese unless `lang` is set, and can be switched", async ({ page, host }) => {
    await page.goto(await host.publish(shop + buildSnippetHtml('lang="en"', buildOrdersQuery("U001")), { lang: "" }));
    await expect(getButton(getSnippet(page, 1), "Run")).toBeVisible();
    await runSnippet(getSnippet(page));
    await expect(page.getByRole("region", { name: "キャパシティ" })).toContainText("結果整合性");
    await getButton(page, "English").click();
    await expect(getPane(page, "Capacity")).toContainText("eventually consistent");
  });
});

test("pre-rendered output shows with no engine, matches a live run, and is restored by Reset", async ({
  page,
  host,
}) => {
  await page.goto(await host.publish(shop, { rendered: true }));
  const readPartitionsText = async () => (await getPane(page, "Partitions").textContent()).replace(/\s/g, "");
  const before = await readPartitionsText();
  await expect(getPane(page, "Results")).toContainText("800");
  expect(page.workers()).toEqual([]);
  await runSnippet(getSnippet(page));
  expect(await readPartitionsText()).toBe(before);
  await runSnippet(getSnippet(page), buildOrdersQuery("U002"));
  await getButton(page, "Reset").click();
  await expect(getPane(page, "Results")).toContainText("800");
});

test.describe("with JavaScript off", () => {
  test.use({ javaScriptEnabled: false });

  test("a pre-rendered page shows the code and the three panes, styled", async ({ page, host }) => {
    await page.goto(await host.publish(shop, { rendered: true, css: "td { color: red }" }));
    await expect(page.getByText(buildOrdersQuery("U001"))).toBeVisible();
    await expect(page.getByRole("cell", { name: "800" })).toHaveCSS("color", "rgb(26, 34, 51)");
    await expect(getPane(page, "Capacity")).toContainText("0.5 RCU");
    await expect(page.locator(".chip.returned", { hasText: "2025-03-05" })).toHaveCSS("color", "rgb(255, 255, 255)");
  });
});

test("the embed view runs a share link on load, and stores nothing", async ({ page }) => {
  const fragment = await createShareFragment(await loadSample("music"));
  await page.goto(`./#/embed?lang=ja&panes=results&${fragment}`);
  await expect(page.getByRole("region")).toContainText(["Split for Heat"]);
  await expect(page.getByRole("banner")).toHaveCount(0);
  await runSnippet(getSnippet(page), "SELECT * FROM Music WHERE Song = 'Jitter'");
  await expect(page.getByRole("region", { name: "結果" })).toContainText("DJ Throttle");
  await runSnippet(getSnippet(page), "aws dynamodb scan --table-name Music --limit 1");
  await getButton(page, "次のページ").click();
  await expect(page.getByRole("region", { name: "結果" }).locator("tbody tr:has(td + td)")).toHaveCount(2);
  expect(await page.evaluate(() => indexedDB.databases())).toEqual([]);

  await page.goto(`./#/embed?${fragment.slice(0, 60)}`);
  await expect(page.getByRole("alert")).toContainText("This link is damaged");
});
