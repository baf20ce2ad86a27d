import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./testing/fixtures.ts";
import { getEditor, getPane, openPlayground, runRequest } from "./testing/playground.ts";

const getAdvice = (page: Page) => getPane(page, "Capacity").getByRole("note", { name: "Advice" });

test("the first Scan is rewritten as a Query, after which no advice is shown", async ({ page }) => {
  await openPlayground(page);
  await expect(getAdvice(page)).toContainText(/A Query returns the same 2 items for less.*2\.5 RCU.*0\.5 RCU/);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Rewrite as Query" }).click();
  await expect(getEditor(page)).toContainText("aws dynamodb query");
  await expect(getPane(page, "Capacity")).toContainText("2 items read, 2 returned");
  await expect(getAdvice(page)).toBeHidden();
});

test("a GSI is added and the statement rewritten in PartiQL, as one undo step", async ({ page }) => {
  await openPlayground(page);
  await page.getByRole("button", { name: "PartiQL", exact: true }).click();
  await runRequest(page, "SELECT * FROM Orders WHERE Status = 'paid'");
  await expect(getAdvice(page)).toContainText("Putting an item goes from 6 to 8 WCU");
  await page.getByRole("button", { name: "Add GSI ByStatus" }).click();
  await expect(getEditor(page)).toContainText('FROM "Orders"."ByStatus"');
  await expect(getPane(page, "Capacity")).toContainText("3 items read, 3 returned");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(getPane(page, "Partitions")).not.toContainText("ByStatus");
  await expect(page.getByRole("button", { name: "Undo" })).toBeDisabled();
});

test("an LSI is rebuilt to avoid its fetches, and the rest of the script is kept and not run again", async ({
  page,
}) => {
  await openPlayground(page);
  const formatKey = (name: string, type: string) => `AttributeName=${name},KeyType=${type}`;
  await runRequest(
    page,
    `aws dynamodb create-table --table-name Notes --billing-mode PAY_PER_REQUEST \\
      --attribute-definitions ${["p", "s", "r"].map((name) => `AttributeName=${name},AttributeType=S`).join(" ")} \\
      --key-schema ${formatKey("p", "HASH")} ${formatKey("s", "RANGE")} \\
      --local-secondary-indexes 'IndexName=ByRank,KeySchema=[{${formatKey("p", "HASH")}},{${formatKey("r", "RANGE")}}],Projection={ProjectionType=KEYS_ONLY}'
    INSERT INTO Notes VALUE {'p': 'a', 's': 'b', 'r': 'c', 'body': 'hello'};
    SELECT body FROM Notes.ByRank WHERE p = 'a'`,
  );
  await expect(getAdvice(page)).toContainText(/wider projection on ByRank.*1 RCU.*0\.5 RCU.*migration/);
  await page.getByRole("button", { name: "Rebuild with this projection" }).click();
  await expect(getAdvice(page)).toBeHidden();
  await expect(getPane(page, "Capacity")).toContainText("0.5 RCU");
  await expect(getPane(page, "Results")).toContainText("hello");
  await expect(getEditor(page)).toContainText("create-table");
});

test("the Design screen offers to remove an index that no pattern reads", async ({ page }) => {
  await openPlayground(page, "./#/design");
  const unused = page.getByRole("note").filter({ hasText: "No saved request reads ByAmount" });
  await expect(unused).toContainText(/6 WCU.*4 WCU/);
  await unused.getByRole("button", { name: "Remove ByAmount" }).click();
  await expect(page.getByText("ByAmount was removed.")).toBeVisible();
  await expect(unused).toBeHidden();
});
