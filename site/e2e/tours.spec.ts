import { expect, test } from "./testing/fixtures.ts";
import { getButton, getField, getPane, openPlayground, runRequest } from "./testing/playground.ts";

function getControls(page) {
  return {
    results: getPane(page, "Results"),
    partitions: getPane(page, "Partitions"),
    capacity: getPane(page, "Capacity"),
    clickButton: (name) => page.getByRole("button", { name, exact: true }).click(),
  };
}

test.beforeEach(({ page }) => openPlayground(page));

test("throttling: by a Scan, by a GSI and by a hot key", async ({ page }) => {
  const { results, partitions, capacity, clickButton } = getControls(page);
  await clickButton("Throttling");
  await clickButton("Scan the whole table");
  await expect(results).toContainText("ProvisionedThroughputExceededException");
  await clickButton("Run the small Query again");
  await expect(results).toContainText("Query failed");
  await expect(capacity).toContainText("TableReadProvisionedThroughputExceeded");
  const readBalance = async () => Number(/(-\d+) \/ 300/.exec(await capacity.innerText())?.[1]);
  const drainedBalance = await readBalance();
  await clickButton("+1 s");
  await expect.poll(readBalance).toBeGreaterThan(drainedBalance);
  await clickButton("Wait five minutes and retry");
  await expect(results).toContainText("1 item");

  await clickButton("GSI back-pressure");
  await clickButton("Put a tiny item");
  await expect(capacity).toContainText("IndexWriteProvisionedThroughputExceeded");
  await clickButton("Wait two minutes and retry");
  await expect(results).toContainText("created");

  await clickButton("Hot key");
  await clickButton("Update it three more times");
  await expect(capacity).toContainText("TableWriteKeyRangeThroughputExceeded");
  await expect(partitions.locator(".partition.throttled")).toHaveCount(1);
  await clickButton("Update another key");
  await expect(results).toContainText("A2");
  await clickButton("Wait a second and retry");
  await expect(capacity).toContainText("391 WCU");

  await clickButton("Back to my tables");
  await expect(capacity).toContainText("2.5 RCU");
  await expect(page.getByRole("button", { name: "Articles" })).toHaveCount(0);
});

test("eventual consistency: held writes, stale reads and a backfill", async ({ page }) => {
  const { results, partitions, clickButton } = getControls(page);
  await clickButton("Stale read");
  await expect(partitions.locator(".pending-entries")).toContainText("add 2025-01-10 · U002");
  await expect(partitions.locator("[data-partition=P1] .replicas")).toContainText("add U002 · 2025-01-10");
  await expect(partitions.getByText("Replica · behind")).toHaveCount(2);
  await clickButton("Query the GSI");
  await expect(results).toContainText(/3 items.*Possibly stale/);
  await clickButton("Get the item");
  await expect(results).toContainText(/0 items.*Possibly stale/);
  await clickButton("Get it with a strong read");
  await expect(results).toContainText("1 item");
  await expect(results).not.toContainText("stale");
  await clickButton("Release, and query the GSI");
  await expect(results).toContainText("4 items");
  await expect(partitions.locator(".pending-entries")).toHaveCount(0);

  await clickButton("Backfill");
  await expect(partitions).toContainText("being created");
  await clickButton("Query it after five minutes");
  await expect(results).toContainText("Cannot read from backfilling global secondary index");
  await expect(partitions).toContainText("backfilling");
  await clickButton("Try again five minutes later");
  await expect(results).toContainText("3 items");
});

test("splits: inside a collection without an LSI, and a rejected write with one", async ({ page }) => {
  const { results, partitions, clickButton } = getControls(page);
  await clickButton("Split");
  await expect(partitions).toContainText("Limits are scaled.");
  await expect(partitions.locator(".partition.split")).toHaveCount(2);
  await clickButton("Add more for one device");
  await expect(partitions).toContainText("starts inside an item collection");
  await clickButton("Query that device");
  await expect(partitions).toContainText("read 2 of 3");

  await clickButton("LSI size limit");
  await expect(results).toContainText("ItemCollectionSizeLimitExceededException");
  await expect(partitions).not.toContainText("inside an item collection");
  await clickButton("Read the collection");
  await expect(results).toContainText("last page");
  await clickButton("Delete an old reading");
  await expect(results).toContainText("deleted");
});

test("after a tour the page is as the user left it, and the focus is not lost", async ({ page }) => {
  const { results, clickButton } = getControls(page);
  await clickButton("Staff");
  await expect(getButton(page, "Scan a sparse index")).toBeVisible();
  await clickButton("Form");
  await getField(page, "Look in").selectOption({ index: 1 });

  await clickButton("GSI back-pressure");
  await clickButton("+1 h");
  await clickButton("Put a tiny item");
  await expect(page.getByText("PutItem succeeded. That is not the result")).toBeVisible();
  await clickButton("Leave");

  await expect(page.getByRole("main")).toBeFocused();
  await expect(getField(page, "Look in")).toHaveValue("");
  await expect(results).not.toContainText("Out of date");
  await clickButton("Add item");
  await expect(page.getByRole("dialog", { name: /Staff/ })).toBeVisible();
});

test("the page asks before it discards the user's changes to a tour's database", async ({ page }) => {
  const { clickButton } = getControls(page);
  const confirmation = page.getByRole("dialog", { name: "Discard your changes?" });
  await clickButton("Split");
  await expect(getButton(page, "Add more for one device")).toBeVisible();
  await runRequest(page, "INSERT INTO Readings VALUE {'Device': 'D9', 'Hour': 1}");
  for (const exit of ["Leave", "Hot key"]) {
    await clickButton(exit);
    await getButton(confirmation, "Cancel").click();
  }
  await expect(getButton(page, "Readings 11")).toBeVisible();
  await clickButton("Leave");
  await getButton(confirmation, "Discard").click();
  await expect(getButton(page, "Orders 10")).toBeVisible();
});

test("the user's database supports lag, a paused clock, held propagation and scaled limits", async ({ page }) => {
  const { partitions, clickButton } = getControls(page);
  const buildPutCommand = (date) =>
    `aws dynamodb put-item --table-name Orders --item 'UserId={S=U001},Date={S=${date}}'`;
  await clickButton("Engine");
  await expect(page.getByRole("checkbox", { name: "Throttling" })).toBeChecked();
  await page.getByRole("checkbox", { name: "Pause the clock" }).click();
  await page.getByLabel("Lag of replicas and GSIs").fill("1500");
  await page.keyboard.press("Escape");
  await runRequest(page, buildPutCommand("2025-08-01"));
  await clickButton("+1 s");
  await expect(page.getByText("1 write pending")).toBeVisible();
  await clickButton("+1 s");
  await expect(partitions).toContainText("up to date");

  await clickButton("Engine");
  await page.getByRole("checkbox", { name: "Hold propagation" }).click();
  await page.getByLabel("A partition splits above").selectOption("4 KB");
  await page.keyboard.press("Escape");
  await runRequest(page, `${buildPutCommand("2025-08-02")}\n${buildPutCommand("2025-08-03")}`);
  await expect(partitions).toContainText("Here a partition holds 4 KB");
  await expect(partitions).toContainText("split from P3 because it grew too large");
  await clickButton("+1 h");
  await clickButton("Release one");
  await expect(partitions.locator(".pending-entries .chip")).toHaveText(["add 2025-08-03 · U001"]);
  await clickButton("Release all");
  await expect(page.getByText("0 writes pending")).toBeVisible();
});
