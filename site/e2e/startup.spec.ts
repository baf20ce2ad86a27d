import { cp, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, siteDirectory, test } from "./testing/fixtures.ts";
import { getPane, openPlayground, runRequest } from "./testing/playground.ts";
import { serveDirectory } from "./testing/static-server.ts";

/** Leaves every asset request pending, so that only index.html loads. */
const stallAssetRequests = (page) => page.route("**/assets/**", () => {});

test("index.html alone shows the same panes as the engine does after loading", async ({ page }) => {
  const readPaneTexts = () => Promise.all(["Results", "Partitions"].map((name) => getPane(page, name).textContent()));
  await stallAssetRequests(page);
  await page.goto("./", { waitUntil: "commit" });
  await expect(getPane(page, "Capacity")).toContainText("2.5 RCU");
  const prerendered = await readPaneTexts();
  await page.unrouteAll({ behavior: "ignoreErrors" });
  await openPlayground(page);
  expect(await readPaneTexts()).toEqual(prerendered);
});

test("a returning visitor is not shown the pre-rendered sample", async ({ page }) => {
  await openPlayground(page);
  await runRequest(page, "aws dynamodb delete-table --table-name Orders");
  await stallAssetRequests(page);
  await page.reload({ waitUntil: "commit" });
  await expect(page.locator("html[data-theme]")).toBeAttached();
  await expect(getPane(page, "Results")).toHaveCount(0);
});

test("a request typed and run before the engine has loaded is not lost", async ({ page }) => {
  const heldRoutes = [];
  await page.context().route("**/engine-*.bin", (route) => heldRoutes.push(route));
  await page.goto("./");
  await page.getByRole("textbox", { name: "Request" }).fill("aws dynamodb scan --table-name Orders --limit 3");
  await page.getByRole("button", { name: "Run", exact: true }).click();
  await expect.poll(() => heldRoutes.length).toBe(1);
  await heldRoutes[0].continue();
  await expect(getPane(page, "Results")).toContainText("3 items · more pages");
});

/** Turns `directory` into another release, in which every script is renamed and the title is "Next". */
async function publishNextRelease(directory) {
  const scripts = (await readdir(join(directory, "assets"))).filter((name) => name.endsWith(".js"));
  const scriptNamePattern = new RegExp(scripts.join("|"), "g");
  for (const file of ["index.html", "service-worker.js", ...scripts.map((name) => `assets/${name}`)]) {
    const text = (await readFile(join(directory, file), "utf8")).replace(scriptNamePattern, "next-$&");
    await writeFile(
      join(directory, file),
      text.replace("<title>Dynascope", "<title>Next").replace('"id":"', '"id":"next'),
    );
  }
  await Promise.all(
    scripts.map((name) => rename(join(directory, "assets", name), join(directory, "assets", `next-${name}`))),
  );
}

const ENGINE_FILE = /\/engine-.*\.(wasm|bin|br)$/;

async function listCachedEngineExtensions(page) {
  const urls = await page.evaluate(async () => {
    const [name] = await caches.keys();
    return (await (await caches.open(name)).keys()).map(({ url }) => url);
  });
  return urls.flatMap((url) => ENGINE_FILE.exec(url)?.[1] ?? []);
}

test.describe("with the service worker", () => {
  test.use({ serviceWorkers: "allow" });

  test("from a Brotli host, only the Brotli engine is downloaded, and it works offline", async ({ page, guard }) => {
    const site = await serveDirectory(siteDirectory, { brotli: true });
    guard.allowedOrigins.push(site.url);
    guard.expectedErrors.push(/ERR_CONNECTION_REFUSED/);
    const engineExtensions = new Set();
    page.context().on("request", (request) => engineExtensions.add(ENGINE_FILE.exec(request.url())?.[1]));
    try {
      await openPlayground(page, site.url);
      await page.waitForFunction(() => navigator.serviceWorker.controller);
    } finally {
      await site.close();
    }
    await openPlayground(page, site.url);
    expect([...engineExtensions].filter(Boolean)).toEqual(["wasm"]);
    expect(await listCachedEngineExtensions(page)).toEqual(["wasm"]);
  });

  test("a new release replaces the old one completely, and then works with no server", async ({ page, guard }) => {
    const directory = await mkdtemp(join(tmpdir(), "dynascope-site-"));
    await cp(siteDirectory, directory, { recursive: true });
    const site = await serveDirectory(directory);
    guard.allowedOrigins.push(site.url);
    guard.expectedErrors.push(/ERR_CONNECTION_REFUSED/);
    try {
      await openPlayground(page, site.url);
      await page.waitForFunction(() => navigator.serviceWorker.controller);

      await publishNextRelease(directory);
      await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
      await expect(page.getByText("A new release of Dynascope is ready.")).toBeVisible();
      // The old tab loads its release's files from the cache, since the host no longer has them.
      await page.getByRole("button", { name: "Music", exact: true }).click();
      await expect(getPane(page, "Results")).toContainText("The Hash Keys");
      await page.getByRole("button", { name: "Reload" }).click();
      await expect(page).toHaveTitle("Next");
    } finally {
      await site.close();
      await rm(directory, { recursive: true });
    }
    await openPlayground(page, site.url);
    await page.getByRole("button", { name: "Forum", exact: true }).click();
    await expect(getPane(page, "Results")).toContainText("Oven spring");
    await expect.poll(() => page.evaluate(() => caches.keys())).toHaveLength(1);
    expect(await listCachedEngineExtensions(page)).toEqual(["bin"]);
  });
});
