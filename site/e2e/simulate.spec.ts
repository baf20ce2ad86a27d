import { startServe } from "../../jsbridge/cli/testing/serve.ts";
import { expect, expectAccessible, phone, test } from "./testing/fixtures.ts";
import {
  getButton,
  getField,
  getPane,
  getRegion,
  getShareText,
  openPlayground,
  runRequest,
} from "./testing/playground.ts";

const getMetric = (result, name) => result.locator(".result-figures > div", { hasText: name }).locator("dd");

async function waitForSimulation(page) {
  await expect(page.locator(".scenario-results[aria-busy=false] .design-result").first()).toBeVisible({
    timeout: 30_000,
  });
}

test("the access patterns are simulated on load, and a hot key throttles until it is sharded", async ({ page }) => {
  await openPlayground(page, "./#/simulate");
  await expect(getMetric(getRegion(page, "Result"), "Served a second")).toHaveText("225");
  await expect(getMetric(getRegion(page, "Result"), "Throttled")).toHaveText("0%");
  await getField(page, "Simulated time").selectOption("2 minutes");

  const order = page.locator("details", { hasText: "Place an order" });
  await order.locator("summary").click();
  await expect(order).toContainText("6 WCU");
  await getField(order, "Requests a second").fill("400");
  await getField(order, "Partition keys").selectOption("One hot key");
  await expect(getRegion(page, "Result")).toContainText("TableWriteKeyRangeThroughputExceeded");
  await expect(getRegion(page, "Result").locator(".hot-keys li").first()).toContainText("U001");

  await page.getByRole("button", { name: "Compare two" }).click();
  await getField(page, "Shards per key").fill("20");
  await expect(getMetric(getRegion(page, "Design B"), "Throttled")).toHaveText("0%");
  await expect(getMetric(getRegion(page, "Design A"), "Throttled")).not.toHaveText("0%");
  await expectAccessible(page);
});

test("a hot key splits and speeds up unless there is an LSI, and the keyboard can read the charts", async ({
  page,
}) => {
  await openPlayground(page, "./#/simulate");
  await page.getByRole("link", { name: "Split for heat" }).click();
  await expect(getRegion(page, "Design A")).toContainText("P5 split from P1 for heat, inside one key", {
    timeout: 30_000,
  });
  await expect(getMetric(getRegion(page, "Design B"), "Served a second")).toHaveText("1,000");
  await expect(getMetric(getRegion(page, "Design B"), "Partitions")).toHaveText("4");

  const [withoutLsi, withLsi] = ["Design A", "Design B"].map((name) =>
    getRegion(page, name).getByRole("slider", { name: "Requests a second" }),
  );
  await withoutLsi.press("Home");
  await withoutLsi.press("ArrowRight");
  await expect(withoutLsi).toHaveAttribute("aria-valuetext", "0:15 Served 1,000, Throttled 2,000");
  await withoutLsi.press("End");
  await expect(withoutLsi).toHaveAttribute("aria-valuetext", "29:45 Served 3,000, Throttled 0");
  await expect(withLsi).toHaveAttribute("aria-valuetext", "29:45 Served 1,000, Throttled 2,000");
});

test("auto scaling lags behind a spike, a long run can be cancelled, and an example can be reset", async ({ page }) => {
  await openPlayground(page, "./#/simulate/spike");
  await expect(getRegion(page, "Design A")).toContainText(/9:00\s*150 → \d+ WCU \(alarm at 7:00\)/, {
    timeout: 30_000,
  });
  await expect(getMetric(getRegion(page, "Design B"), "Throttled")).toHaveText("0%");

  await getField(page, "Requests a second").and(page.getByRole("spinbutton")).fill("30000");
  await getField(page, "Simulated time").selectOption("24 hours");
  await expect(page.getByRole("progressbar", { name: "Simulating" })).toHaveAttribute("max", "172800");
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("The simulation was cancelled")).toBeVisible();
  await page.getByRole("button", { name: "Reset" }).click();
  await expect(getRegion(page, "Design A")).toContainText("alarm at 7:00", { timeout: 30_000 });
});

test("a Scan is priced at production size, in the Capacity pane and in the bill", async ({ page }) => {
  await openPlayground(page);
  await runRequest(page, "aws dynamodb scan --table-name Orders");
  await getPane(page, "Capacity").getByRole("button", { name: "Estimate at production size" }).click();
  await expect(getPane(page, "Capacity")).toContainText(/Estimate 19\d,000 RCU at 1,000,000 items, in 1,\d\d\d pages/);
  await getField(page, "Items in production: Orders").fill("2000000");
  await expect(getPane(page, "Capacity")).toContainText("at 2,000,000 items");

  await page.getByRole("link", { name: "Simulate" }).click();
  const cost = getRegion(page, "Monthly cost");
  await expect(getField(cost, "Items in production: Orders")).toHaveValue("2000000");
  // 20 orders a second, at 6 units each, for 730 hours.
  const orders = cost.getByRole("row", { name: /Place an order/ });
  await expect(orders).toContainText("$197.10");
  await getField(cost, "Region").selectOption("Asia Pacific (Tokyo)");
  await expect(orders).toContainText("$225.48");
  await cost.getByText("Prices", { exact: true }).click();
  await getField(cost, "Million write units").first().fill("1");
  await expect(orders).toContainText("$315.36");
  await getField(cost, "Region").selectOption({ index: 0 });
  await expect(orders).toContainText("$197.10");
  await getField(cost, "Region").selectOption("Asia Pacific (Tokyo)");

  await getField(page, "Simulated time").selectOption("2 minutes");
  await page.getByRole("button", { name: "Add" }).click();
  await page.getByRole("menuitem", { name: "The editor's request" }).click();
  await expect(cost.getByRole("row", { name: /Scan Orders/ })).toContainText("Estimate");

  await page.reload();
  await expect(orders).toContainText("$315.36");
});

test("an invalid number shows its error, and nothing runs on a prefix of it", async ({ page }) => {
  await openPlayground(page, "./#/simulate/warm");
  await waitForSimulation(page);
  const design = getRegion(page, "Design").locator("details", { hasText: "Design B" });
  await design.locator("summary").click();
  const capacity = getField(design, "Table WCU");
  for (const text of ["50000", "2.5", "1e"]) {
    await capacity.clear();
    await capacity.pressSequentially(text);
    await expect(capacity).toHaveAccessibleDescription("Enter a whole number from 1 to 40,000.");
  }
  await capacity.fill("50000");
  await capacity.blur();
  await expect(capacity).toHaveValue("50000");
  await expect(design.locator("summary")).toContainText("10,000 WCU");
  await expect(getButton(page, "Run")).toBeDisabled();
  await expect(getRegion(page, "Design B")).toBeHidden();
  await capacity.fill("5000");
  await expect(getRegion(page, "Design B")).toContainText("5,000 WCU");
});

test("typing a surge's start never changes its end", async ({ page }) => {
  await openPlayground(page, "./#/simulate");
  await getField(page, "Over time").first().selectOption("Spike");
  const [from, until] = [getField(page, "From minute"), getField(page, "Until minute")];
  await from.clear();
  await from.pressSequentially("20000");
  await expect(from).toHaveAccessibleDescription("Enter a number from 0 to 15.");
  await expect(until).toHaveValue("15");
  await from.fill("20");
  await until.fill("25");
  await expect(from).toHaveAccessibleDescription("");
  await expect(until).toHaveAttribute("min", "20");
});

test("an invalid number blocks the table form and a dialog's form", async ({ page }) => {
  await openPlayground(page, "./#/design/new");
  await getField(page, "Table name").fill("Visits");
  await getField(page, "Partition key").fill("Id");
  await page.getByText("Provisioned", { exact: true }).click();
  await expect(getButton(page, "Create table")).toBeEnabled();
  await getField(page, "Write capacity units").fill("2.5");
  await expect(getButton(page, "Create table")).toBeDisabled();

  await page.getByRole("link", { name: "Explore" }).click();
  await page.getByRole("button", { name: "Generate" }).click();
  const dialog = page.getByRole("dialog");
  await getField(dialog, "Items").fill("2.5");
  await getField(dialog, "Seed").press("Enter");
  await expect(getField(dialog, "Items")).toBeFocused();
  await expect(dialog.getByRole("alert")).toHaveText("Enter a whole number from 0 to 1,000,000.");
});

test("the scenario is undone by named steps, survives a reload and is shared in a link", async ({ page }) => {
  await openPlayground(page, "./#/simulate");
  await getField(page, "Simulated time").selectOption("2 minutes");
  const rate = getRegion(page, "Requests").getByRole("spinbutton", { name: "Requests a second" });
  const initialRate = await rate.inputValue();
  const undo = getButton(page, "Undo");
  await rate.clear();
  await rate.pressSequentially("777");
  await expect(undo).toContainText("change to simulated request");
  await undo.click();
  await expect(rate).toHaveValue(initialRate);
  await getButton(page, "Redo").click();
  await expect(rate).toHaveValue("777");

  await getButton(page, "Compare two").click();
  await getField(page, "Sent to").selectOption("Design B");
  await getButton(page, "Remove Design B").click();
  await expect(getRegion(page, "Requests")).toContainText("Not sent");
  await expect(getRegion(page, "Design").and(page.locator(":focus-within"))).toBeVisible();
  await expect(undo).toContainText("removal of simulated design B");

  await page.reload();
  await expect(rate).toHaveValue("777");
  const link = await getShareText(page, "Link");
  await page.goto("about:blank");
  await page.goto(link);
  await page.getByRole("link", { name: "Simulate" }).click();
  await expect(rate).toHaveValue("777");
  await expect(getField(page, "Simulated time")).toHaveValue("2");
});

test("a run finishes while a watched application writes, and is marked as out of date", async ({ page, guard }) => {
  const server = await startServe();
  guard.allowedOrigins.push(server.endpoint);
  const sendRequest = (operation, request) =>
    fetch(server.endpoint, {
      method: "POST",
      headers: { "content-type": "application/x-amz-json-1.0", "x-amz-target": `DynamoDB_20120810.${operation}` },
      body: JSON.stringify({ TableName: "Visits", ...request }),
    });
  let isWriting = true;
  async function writeContinuously() {
    for (let id = 0; isWriting; id++) await sendRequest("PutItem", { Item: { Id: { S: String(id) } } });
  }
  try {
    await sendRequest("CreateTable", {
      AttributeDefinitions: [{ AttributeName: "Id", AttributeType: "S" }],
      KeySchema: [{ AttributeName: "Id", KeyType: "HASH" }],
      BillingMode: "PAY_PER_REQUEST",
    });
    await openPlayground(page, server.endpoint);
    await page.getByRole("button", { name: "Watch your app" }).click();
    await expect(page.getByText("Point your application at this endpoint")).toBeVisible();
    await runRequest(page, `aws dynamodb get-item --table-name Visits --key '{"Id": {"S": "1"}}'`);
    await page.getByRole("link", { name: "Simulate" }).click();
    const writing = writeContinuously();
    await page.getByRole("button", { name: "Add" }).click();
    await page.getByRole("menuitem", { name: "The editor's request" }).click();
    await expect(getMetric(getRegion(page, "Result"), "Served a second")).toHaveText("100");
    await expect(page.getByText("Out of date")).toBeVisible();
    isWriting = false;
    await writing;
    await expect(async () => {
      await getButton(page, "Run").click();
      await expect(page.getByText("Out of date")).toBeHidden({ timeout: 1000 });
    }).toPass();
    await page.close();
  } finally {
    isWriting = false;
    await server.kill();
  }
});

test.describe("on a phone, in Japanese and in the dark", () => {
  test.use({ ...phone, locale: "ja-JP", colorScheme: "dark" });

  test("an example fits and is accessible", async ({ page }) => {
    await openPlayground(page, "./#/simulate/scan");
    await waitForSimulation(page);
    await expect(getRegion(page, "設計 A")).toContainText("TableReadProvisionedThroughputExceeded");
    await expect(getRegion(page, "月額料金")).toContainText("レポート用のスキャン");
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport.width);
    await expectAccessible(page);
  });
});
