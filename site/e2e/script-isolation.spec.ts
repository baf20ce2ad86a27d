import { once } from "node:events";
import { createServer } from "node:http";
import { firefoxPath, openInFirefoxWithoutDriver } from "./testing/firefox.ts";
import { expect } from "./testing/fixtures.ts";
import { test as base, buildSnippetHtml, getSnippet, runSnippet } from "./testing/host.ts";

/** Adds a loopback server that allows every origin and records every request. */
const test = base.extend({
  probe: async ({ guard }, use) => {
    const paths = [];
    const server = createServer((request, response) => {
      paths.push(request.url);
      response.writeHead(200, { "access-control-allow-origin": "*", "content-type": "text/javascript" }).end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const url = `http://127.0.0.1:${server.address().port}/`;
    guard.allowedOrigins.push(url);
    guard.expectedErrors.push(/Content Security Policy/);
    await use({ url, paths });
    server.close().closeAllConnections();
  },
});

/** Returns a script that tries each of a Worker's ways to the network, to storage and to the page. */
const buildProbeScript = (url) => `const url = "${url}";
const waitForEvent = (target) => new Promise((resolve, reject) => {
  Object.assign(target, { onopen: resolve, onmessage: resolve, onsuccess: resolve, onerror: reject });
});
async function evaluateInWorker(code) {
  const source = "(async () => { await " + code + " })().then(() => postMessage(true), () => postMessage(false))";
  const { data } = await waitForEvent(new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
  if (!data) throw new Error("blocked");
}
const attempts = {
  fetch: () => WorkerGlobalScope.prototype.fetch.call(self, url + "fetch", { mode: "no-cors" }),
  xhr() { const request = new XMLHttpRequest(); request.open("GET", url + "xhr", false); request.send(); },
  socket: () => waitForEvent(new WebSocket(url.replace("http", "ws") + "socket")),
  font: () => new FontFace("font", "url(" + url + "font)").load(),
  importScripts: () => importScripts(url + "script"),
  worker: () => evaluateInWorker("fetch('" + url + "worker')"),
  import: () => evaluateInWorker("import('" + url + "import')"),
  indexedDB: () => waitForEvent(indexedDB.open("dynascope")),
  caches: () => caches.open("dynascope"),
  files: () => navigator.storage.getDirectory(),
  localStorage: () => localStorage.length,
  page: () => parent.document,
};
const keepAlive = setInterval(() => {}, 1000);
new BroadcastChannel("page").postMessage("from the script");
const reached = [];
for (const [name, attempt] of Object.entries(attempts)) {
  try { await attempt(); reached.push(name); } catch {}
}
clearInterval(keepAlive);
const { TableNames } = await client.send(new ListTablesCommand({}));
console.log("origin", origin, "reached", reached, TableNames);`;

/** Returns an article that runs the probe script by itself, and then sends its output and broadcasts to `url`. */
const buildProbeArticle = (url) => `${buildSnippetHtml('sample="shop"', buildProbeScript(url))}
<script type="module">
  await fetch("${url}page");
  const broadcasts = [];
  new BroadcastChannel("page").onmessage = ({ data }) => broadcasts.push(data);
  const snippet = document.querySelector("dynascope-snippet");
  snippet.addEventListener("dynascope-run", () => {
    const output = snippet.shadowRoot.querySelector(".output").textContent;
    fetch("${url}report?" + new URLSearchParams({ output, broadcasts }));
  });
  snippet.shadowRoot.querySelector("button.primary").click();
</script>`;

/** Waits for the browser to start and then for the report. `probe` must receive only the article's two requests. */
async function expectIsolation(probe) {
  await expect.poll(() => probe.paths.length, { timeout: 30_000 }).toBeGreaterThan(0);
  await expect.poll(() => probe.paths.length, { timeout: 30_000 }).toBeGreaterThan(1);
  expect(probe.paths).toEqual(["/page", expect.stringMatching(/^\/report\?/)]);
  expect(Object.fromEntries(new URL(probe.paths[1], probe.url).searchParams)).toEqual({
    output: expect.stringContaining("origin null reached [] [ 'Orders' ]"),
    broadcasts: "",
  });
}

test.describe("on a page that restricts nothing", () => {
  test.use({ editPolicy: { edit: () => "" } });

  test("a script reaches only its database in Chromium", async ({ page, host, probe }) => {
    await page.goto(await host.publish(buildProbeArticle(probe.url)));
    await expectIsolation(probe);
  });

  test("a script reaches only its database in Firefox", async ({ host, probe }) => {
    test.skip(!firefoxPath, "Firefox is not installed");
    await openInFirefoxWithoutDriver(await host.publish(buildProbeArticle(probe.url)), () => expectIsolation(probe));
  });
});

test.describe("on a page whose policy blocks the sandbox frame", () => {
  test.use({ editPolicy: { edit: (policy) => policy.replace(/'sha256-.*?'/, "") } });

  test("a snippet says so and runs nothing", async ({ page, host, guard }) => {
    guard.expectedErrors.push(/Content Security Policy/);
    await page.goto(await host.publish(buildSnippetHtml("", "console.log(6 * 7);")));
    await runSnippet(getSnippet(page));
    await expect(getSnippet(page)).toContainText("JavaScript cannot be isolated here, so nothing ran.");
    await expect(getSnippet(page)).not.toContainText("42");
  });
});
