import { firefoxPath, runInFirefox } from "./testing/firefox.ts";
import { expect, test } from "./testing/fixtures.ts";

test("the playground runs, writes and keeps its data in Firefox", async ({ site }) => {
  test.skip(!firefoxPath, "Firefox is not installed");
  const errors = await runInFirefox(async (page) => {
    const createPaneReader = (name) => () => page.$eval(`[aria-label=${name}]`, (pane) => pane.textContent);
    await page.goto(site.url);
    await page.waitForSelector("html[data-ready] .cm-content");
    await page.click("button[title='Change an amount']");
    await expect.poll(createPaneReader("Capacity")).toContain("8 WCU");
    await expect.poll(createPaneReader("Partitions")).toContain("400 (added)");

    await page.reload();
    await page.waitForSelector("html[data-ready] .cm-content");
    await page.click("button[title='Query the same user']");
    await expect.poll(createPaneReader("Results")).toContain("2025-03-05400");
  });
  expect(errors).toEqual([]);
});
