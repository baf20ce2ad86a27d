import { expect, expectAccessible, test } from "./testing/fixtures.ts";
import { buildPutOrderCommand, getButton, getPane, openPlayground, runRequest } from "./testing/playground.ts";

const SCAN = "aws dynamodb scan --table-name Orders --consistent-read";

test("an expired item is marked, survives a reload, and is deleted by stepping the clock", async ({ page }) => {
  const results = getPane(page, "Results");
  const expiredRows = results.getByRole("row").filter({ hasText: "Expired" });
  const until = { N: String(Math.floor(Date.now() / 1000) - 30 * 86_400) };
  await openPlayground(page);
  await runRequest(
    page,
    `${buildPutOrderCommand("Lapsed", { until })}
aws dynamodb update-time-to-live --table-name Orders --time-to-live-specification Enabled=true,AttributeName=until
${SCAN}`,
  );
  await expect(expiredRows).toHaveText([/Lapsed/]);

  await page.reload();
  await runRequest(page, SCAN);
  await expect(expiredRows).toHaveText([/Lapsed/]);
  await expect(results).toContainText(/1 expired item\..*step it by \+48 h/);
  await expectAccessible(page);

  await getButton(page, "Engine").click();
  await page.getByRole("checkbox", { name: /^Pause the clock/ }).click();
  await page.keyboard.press("Escape");
  await getButton(page, "+48 h").click();
  await runRequest(page, SCAN);
  await expect(results).toContainText("10 items");
  await expect(expiredRows).toHaveCount(0);
});
