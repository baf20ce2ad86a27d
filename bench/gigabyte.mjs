// Measures a table of a million 1 KB items, in Node.js and in a browser tab.
import { execFileSync } from "node:child_process";
import { open } from "../dist/package/node/index.js";
import { measureLargeTable } from "./large-table.mjs";
import { formatNumber, printTable } from "./report.mjs";
import { runInTab } from "./tab.mjs";

/** Returns the resident set size of the browser's largest renderer process. */
async function getRendererKilobytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer");
  return Math.max(...renderers.map(({ id }) => Number(execFileSync("ps", ["-o", "rss=", "-p", `${id}`]))));
}

export async function runBenchmark({ quick }) {
  const itemCount = quick ? 100_000 : 1_000_000;
  const resultsByEnvironment = {
    "Node.js": { ...(await measureLargeTable(open, itemCount)), kilobytes: process.resourceUsage().maxRSS },
    "A tab": await runInTab(async (page, browser) => ({
      ...(await page.evaluate((count) => globalThis.measureLargeTable(count), itemCount)),
      kilobytes: await getRendererKilobytes(browser),
    })),
  };
  printTable(
    `${itemCount.toLocaleString("en")} items of 1 KB`,
    ["Where", "Generated in", "Process memory", "GetItem", "Against 1,000 items"],
    Object.entries(resultsByEnvironment).map(([environment, result]) => [
      environment,
      `${formatNumber(result.generateSeconds)} s`,
      `${(result.kilobytes / 2 ** 20).toFixed(2)} GB`,
      `${formatNumber(result.largeMicroseconds)} µs`,
      `${(result.largeMicroseconds / result.smallMicroseconds).toFixed(2)}×`,
    ]),
  );
}
