// Measures the built playground in Chromium: its load times, and its responsiveness with a table of 100,000 items.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { formatNumber, printTable } from "./report.mjs";
import { HOST_ENCODINGS, SLOW_LINK, startSlowHost } from "./slow-host.mjs";
import { computeMedian } from "./timing.mjs";

const SITE_DIRECTORY = join(import.meta.dirname, "../dist/site");
const ITEM_COUNT = 100_000;

/** Runs in the page before its own scripts. Timing in the page excludes Playwright's round trips. */
function installInstrumentation() {
  const waitForPaint = () =>
    new Promise((resolve) => requestAnimationFrame(() => setTimeout(() => resolve(performance.now()))));
  const waitUntil = (condition) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!condition()) return;
        observer.disconnect();
        resolve(waitForPaint());
      });
      observer.observe(document, { subtree: true, childList: true, attributes: true });
    });
  const longTasks = [];
  new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: "longtask" });

  window.bench = {
    visible: waitUntil(
      () => document.querySelectorAll("#app :is(.results-pane, .partitions-pane, .capacity-pane)").length === 3,
    ),
    ready: waitUntil(() => document.querySelector("html[data-ready] .cm-content")),
    /** Returns the duration of the longest task since the previous call, or 0 if none took 50 ms or more. */
    takeLongestTask: () => Math.max(0, ...longTasks.splice(0).map(({ duration }) => duration)),
    async clickRun() {
      const startTime = performance.now();
      const paintTime = waitUntil(() => document.querySelector(".explore[aria-busy=false]"));
      document.querySelector(".request-card .primary").click();
      return (await paintTime) - startTime;
    },
    /** Returns the time of the second Run, which starts `delayMs` after the first is painted. */
    async clickRunTwice(delayMs) {
      await this.clickRun();
      await new Promise((resolve) => setTimeout(resolve, delayMs));
      return this.clickRun();
    },
    async scrollResults(frameCount) {
      const body = document.querySelector(".results-pane .pane-body");
      for (let frame = 1; frame <= frameCount; frame++) {
        body.scrollTop = (body.scrollHeight * frame) / frameCount;
        await waitForPaint();
      }
    },
  };
}

async function openPage(browser, options) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 }, locale: "en-US", ...options });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(installInstrumentation);
  return page;
}

async function loadPage(page, url) {
  await page.goto(url);
  return page.evaluate(async () => ({ visible: await bench.visible, ready: await bench.ready }));
}

async function measureVisits(browser, encoding, rounds) {
  const host = await startSlowHost(SITE_DIRECTORY, { ...SLOW_LINK, encoding });
  const samples = [];
  for (let round = 0; round < rounds; round++) {
    const page = await openPage(browser);
    const cold = await loadPage(page, host.url);
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await page.goto("about:blank");
    const warm = await loadPage(page, host.url);
    samples.push({ ...cold, warmReady: warm.ready });
    await page.close();
  }
  host.close();
  return Object.fromEntries(
    ["visible", "ready", "warmReady"].map((key) => [key, computeMedian(samples.map((sample) => sample[key]))]),
  );
}

const formatValuesOption = (user) => `--expression-attribute-values '{":u": {"S": "user-${user}"}}'`;
const REQUESTS = {
  "Query of 100 items": (round) =>
    `query --table-name events --key-condition-expression "UserId = :u" ${formatValuesOption(round)}`,
  "filtered Scan, 1 MB read": (round) =>
    `scan --table-name events --filter-expression "UserId = :u" ${formatValuesOption(round)}`,
  PutItem: (round) => `put-item --table-name events --item 'UserId={S=user-${round}},Sequence={N=0}'`,
  "Scan, 1 MB returned": () => "scan --table-name events",
};

/** Returns a Scan whose advice is the slowest kind: it reads the whole table, and builds an index of a fifth of it. */
const buildAdvisedScan = (round) =>
  `scan --table-name events --filter-expression "Area = :a AND contains(Note, :n)" --expression-attribute-values ` +
  `'{":a": {"S": "area-0"}, ":n": {"S": "Event ${5 * round}:"}}'`;

function buildEventLines() {
  const buildEvent = (_, index) => ({
    UserId: `user-${index % (ITEM_COUNT / 100)}`,
    Sequence: index,
    Kind: ["view", "click", "purchase"][index % 3],
    Area: `area-${index % 5}`,
    Tags: ["web", `campaign-${index % 17}`],
    Note: `Event ${index}: `.padEnd(150, "lorem ipsum "),
  });
  return Array.from({ length: ITEM_COUNT }, buildEvent)
    .map((event) => JSON.stringify(event))
    .join("\n");
}

async function importEvents(page, file) {
  await page.getByRole("button", { name: "Import", exact: true }).click();
  const dialog = page.getByRole("dialog", { name: "Import" });
  await dialog.locator("input[type=file]").setInputFiles(file);
  await dialog.getByLabel("Partition key").selectOption("UserId");
  await dialog.getByLabel("Sort key").selectOption("Sequence");
  await dialog.getByRole("button", { name: "Import", exact: true }).click();
  await dialog.waitFor({ state: "detached" });
}

/** Times Runs that start at different points of the advice for the previous Run, and returns the longest. */
async function measureRunDuringAdvice(page, rounds) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    await page.locator(".cm-content").fill(`aws dynamodb ${buildAdvisedScan(round)}`);
    await page.waitForTimeout(400);
    // The page requests advice 60 ms after a Run.
    times.push(await page.evaluate((delayMs) => bench.clickRunTwice(delayMs), 80 + 30 * round));
    await page.locator(".capacity-pane .advice").waitFor();
  }
  return Math.max(...times);
}

async function measureLargeTable(browser, rounds) {
  const host = await startSlowHost(SITE_DIRECTORY, { bitsPerSecond: Number.POSITIVE_INFINITY, roundTripMs: 0 });
  const directory = await mkdtemp(join(tmpdir(), "dynascope-bench-"));
  const page = await openPage(browser, { serviceWorkers: "block" });
  const measureLongestTask = async (action) => {
    await page.evaluate(() => bench.takeLongestTask());
    await action();
    await page.waitForTimeout(300);
    return page.evaluate(() => bench.takeLongestTask());
  };
  try {
    await writeFile(join(directory, "events.jsonl"), buildEventLines());
    await loadPage(page, host.url);
    const importing = await measureLongestTask(() => importEvents(page, join(directory, "events.jsonl")));
    const runToPaint = {};
    const running = await measureLongestTask(async () => {
      runToPaint["filtered Scan during advice, slowest"] = await measureRunDuringAdvice(page, rounds);
      for (const [label, buildCommand] of Object.entries(REQUESTS)) {
        const times = [];
        for (let round = 0; round < rounds; round++) {
          await page.locator(".cm-content").fill(`aws dynamodb ${buildCommand(round)}`);
          await page.waitForTimeout(400);
          times.push(await page.evaluate(() => bench.clickRun()));
          if (await page.locator(".results-pane [role=alert]").count()) throw new Error(`${label} failed`);
        }
        runToPaint[label] = computeMedian(times);
      }
    });
    const fetching = await measureLongestTask(async () => {
      await page.getByRole("button", { name: "Fetch all" }).click();
      await page.locator(".results-pane .pane-foot").waitFor({ state: "detached" });
    });
    const scrolling = await measureLongestTask(() => page.evaluate(() => bench.scrollResults(100)));
    return { runToPaint, longestTask: { importing, running, "fetching all": fetching, scrolling } };
  } finally {
    await page.close();
    host.close();
    await rm(directory, { recursive: true });
  }
}

/** Times a script with one request: its first run, which downloads the libraries, and later ones. */
async function measureJavaScript(browser, encoding, rounds) {
  const host = await startSlowHost(SITE_DIRECTORY, { ...SLOW_LINK, encoding });
  const page = await openPage(browser, { serviceWorkers: "block" });
  try {
    await loadPage(page, host.url);
    const times = [];
    for (let round = 0; round <= rounds; round++) {
      const source = `await docClient.send(new ScanCommand({ TableName: "Orders", Limit: ${round + 1} }));`;
      await page.locator(".cm-content").fill(source);
      await page.waitForTimeout(1000);
      times.push(await page.evaluate(() => bench.clickRun()));
      if (await page.locator(".results-pane [role=alert]").count()) throw new Error("The script failed");
    }
    return [times[0], computeMedian(times.slice(1))];
  } finally {
    await page.close();
    host.close();
  }
}

/** Returns times in milliseconds. Those that are measured in several rounds are medians. */
async function measurePage({ quick } = {}) {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
  try {
    const hosts = [];
    for (const [host, encoding] of Object.entries(HOST_ENCODINGS)) {
      const visitTimes = Object.values(await measureVisits(browser, encoding, quick ? 1 : 5));
      hosts.push({ host, times: [...visitTimes, ...(await measureJavaScript(browser, encoding, quick ? 3 : 7))] });
    }
    return { hosts, ...(await measureLargeTable(browser, quick ? 3 : 7)) };
  } finally {
    await browser.close();
  }
}

export async function runBenchmark(options) {
  const { hosts, runToPaint, longestTask } = await measurePage(options);
  printTable(
    "The playground at 10 Mbit/s and 40 ms, in ms",
    ["A host that", "Panes visible", "Ready for input", "A later visit, ready", "JavaScript, first run", "A later run"],
    hosts.map(({ host, times }) => [host, ...times.map(formatNumber)]),
  );
  printTable(
    `The playground with ${ITEM_COUNT.toLocaleString("en")} items, in ms`,
    ["What", "Time"],
    [
      ...Object.entries(runToPaint).map(([label, ms]) => [`Run to painted panes: ${label}`, formatNumber(ms)]),
      ...Object.entries(longestTask).map(([label, ms]) => [
        `Longest main-thread task while ${label}`,
        ms ? formatNumber(ms) : "under 50",
      ]),
    ],
  );
}
