// Measures a page of snippets from a cold cache: the time until the first result is painted, and then the time to run all of them.
import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { formatNumber, printTable } from "./report.mjs";
import { HOST_ENCODINGS, SLOW_LINK, startSlowHost } from "./slow-host.mjs";

const SNIPPET_COUNTS = [5, 50];
const SNIPPET_HTML = `<dynascope-snippet sample="shop"><pre><code>aws dynamodb scan --table-name Orders</code></pre></dynascope-snippet>`;

/** Runs in the page. */
async function measureRuns(snippets) {
  const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const startTime = performance.now();
  await snippets[0].run();
  await waitForPaint();
  const firstResultTime = performance.now();
  await Promise.all(snippets.map((snippet) => snippet.run()));
  await waitForPaint();
  return [firstResultTime - startTime, performance.now() - firstResultTime];
}

/** Returns a row for each of the pages in `directory`, when a host sends them in `encoding`. */
async function measureHost(browser, directory, encoding) {
  const host = await startSlowHost(directory, { ...SLOW_LINK, encoding });
  const rows = [];
  try {
    for (const count of SNIPPET_COUNTS) {
      const page = await browser.newPage();
      await page.goto(new URL(`${count}.html`, host.url).href);
      const durations = await page.$$eval("dynascope-snippet", measureRuns);
      rows.push([count, ...durations.map(formatNumber)]);
      await page.close();
    }
  } finally {
    host.close();
  }
  return rows;
}

export async function runBenchmark() {
  const directory = await mkdtemp(join(tmpdir(), "dynascope-bench-"));
  await cp(new URL("../dist/site", import.meta.url), directory, { recursive: true });
  for (const count of SNIPPET_COUNTS) {
    const script = `<script type="module" src="snippet.js"></script>`;
    await writeFile(join(directory, `${count}.html`), `<!doctype html>${script}${SNIPPET_HTML.repeat(count)}`);
  }
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
  const rows = [];
  try {
    for (const [host, encoding] of Object.entries(HOST_ENCODINGS)) {
      for (const row of await measureHost(browser, directory, encoding)) rows.push([host, ...row]);
    }
  } finally {
    await browser.close();
    await rm(directory, { recursive: true });
  }
  printTable(
    "Snippets at 10 Mbit/s and 40 ms, in ms",
    ["A host that", "On the page", "First result", "Running all"],
    rows,
  );
}
