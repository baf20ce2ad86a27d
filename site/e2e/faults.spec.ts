import { expect, expectAccessible, test } from "./testing/fixtures.ts";
import {
  buildPutOrderCommand,
  expectOrderCount,
  getButton,
  getField,
  getPane,
  openPlayground,
  runRequest,
} from "./testing/playground.ts";

test("a fault from the Engine settings is counted down, named in each pane and cleared", async ({ page }) => {
  const activeFaults = page.getByRole("list", { name: "Active faults" });
  await openPlayground(page);
  await getButton(page, "Engine").click();
  const form = page.getByRole("form", { name: "Inject a fault" });
  await getField(form, "Inject a fault").selectOption("ErrorAfterWrite");
  await getField(form, "Operation").selectOption("PutItem");
  await getField(form, "Requests").fill("2");
  await getButton(form, "Inject").dblclick();
  await expect(activeFaults.first()).toHaveText("Fault: ErrorAfterWrite PutItem · 2 requests left");
  await expectAccessible(page);
  await page.keyboard.press("Escape");

  await runRequest(page, buildPutOrderCommand("Applied"));
  for (const pane of ["Results", "Partitions", "Capacity"] as const) {
    await expect(getPane(page, pane)).toContainText("Injected fault: ErrorAfterWrite.");
  }
  await expect(activeFaults).toHaveText("Fault: ErrorAfterWrite PutItem · 1 request left");
  await getButton(page, "Clear faults").click();
  await expect(activeFaults).toHaveCount(0);
  await expectOrderCount(page, 11);
});
