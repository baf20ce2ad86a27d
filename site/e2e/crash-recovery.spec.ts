import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { findChromium } from "./testing/chromium.ts";
import { expect, test } from "./testing/fixtures.ts";
import { openPlayground, runRequest } from "./testing/playground.ts";

/** Set `KILLS=60` for a long run. Every third kill ends the whole browser; the others end the tab's renderer. */
const KILL_COUNT = Number(process.env.KILLS ?? 3);

const buildKey = (user) => ({ UserId: { S: user }, Date: { S: "counter" } });
/**
 * The padding makes the change log periodically outgrow the data, so that some kills interrupt a snapshot. It keeps the
 * script short enough for the page to parse it on the main thread and send each request separately.
 */
const buildIncrement = (user) => ({
  Update: {
    TableName: "Orders",
    Key: buildKey(user),
    UpdateExpression: "ADD n :one SET padding = :padding",
    ExpressionAttributeValues: { ":one": { N: "1" }, ":padding": { S: "x".repeat(4000) } },
  },
});
const buildTransaction = (buildAction) => JSON.stringify({ TransactItems: ["left", "right"].map(buildAction) });
const READ = `TransactGetItems ${buildTransaction((user) => ({ Get: { TableName: "Orders", Key: buildKey(user), ProjectionExpression: "n" } }))}`;
const WRITE = `TransactWriteItems ${buildTransaction(buildIncrement)}\n${READ}`;

/** Runs in the page. Logs the counters as soon as a response leaves the worker, and clicks Run again after a write. */
function interceptWorkerResponses() {
  window.Worker = class extends Worker {
    constructor(...args) {
      super(...args);
      const parseJson = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
      let hasWritten = false;
      this.addEventListener("message", ({ data: { result } }) => {
        const operation = result?.trace?.length && parseJson(result.trace).operation;
        hasWritten ||= operation === "TransactWriteItems";
        if (operation !== "TransactGetItems") return;
        const counters = parseJson(result.body).Responses?.map(({ Item }) => Number(Item?.n.N ?? 0));
        if (counters) console.info(JSON.stringify(counters));
        const findRunButton = () =>
          [...document.querySelectorAll("button")].find((button) => button.textContent.startsWith("Run"));
        const clickRun = () =>
          document.querySelector(".explore[aria-busy=false]") ? findRunButton().click() : setTimeout(clickRun);
        if (hasWritten) clickRun();
      });
    }
  };
}

/** Kills processes of the browser that this test launched, using the process ids that the browser reports. */
async function killProcesses(context, wholeBrowser) {
  const session = await context.browser().newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  for (const { id, type } of processInfo) {
    try {
      if (wholeBrowser || type === "renderer") process.kill(id, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
}

test("a killed tab loses no acknowledged write and leaves no partial transaction", async ({
  playwright,
  site,
}, info) => {
  test.setTimeout(30_000 * (KILL_COUNT + 1));
  const options = { executablePath: findChromium(), serviceWorkers: "block", locale: "en-US" };
  const launch = () => playwright.chromium.launchPersistentContext(info.outputPath("profile"), options);
  const delays = fc.sample(fc.noBias(fc.integer({ min: 0, max: 500 })), { seed: 8, numRuns: KILL_COUNT });
  let context = await launch();
  let acknowledged = 0;

  for (let round = 0; ; round++) {
    const page = await context.newPage();
    const counterReports = [];
    page.on("console", (message) => {
      if (message.type() === "info") counterReports.push(JSON.parse(message.text()));
    });
    await page.addInitScript(interceptWorkerResponses);
    await openPlayground(page, site.url);
    await runRequest(page, READ);
    const [left, right] = counterReports.at(-1);
    expect(left).toBe(right);
    expect(left).toBeGreaterThanOrEqual(acknowledged);
    if (round === KILL_COUNT) break;

    await page.getByRole("textbox", { name: "Request", exact: true }).fill(WRITE);
    await page.keyboard.press("ControlOrMeta+Enter");
    await expect.poll(() => counterReports.at(-1)[0], { intervals: [20] }).toBeGreaterThan(left + 1);
    await sleep(delays[round]);
    const wholeBrowser = round % 3 === 2;
    await Promise.all([
      wholeBrowser ? once(context, "close") : once(page, "crash"),
      killProcesses(context, wholeBrowser),
    ]);
    acknowledged = counterReports.at(-1)[0];
    if (wholeBrowser) context = await launch();
    else await page.close();
  }
  await context.close();
  info.annotations.push({ type: "acknowledged transactions", description: String(acknowledged) });
});
