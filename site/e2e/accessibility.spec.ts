import { expect, expectAccessible, phone, test } from "./testing/fixtures.ts";
import { getPane, openPlayground } from "./testing/playground.ts";

for (const colorScheme of ["light", "dark"] as const) {
  test(`Explore has no serious axe finding in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await openPlayground(page);
    await expect(page.getByRole("textbox", { name: "Request" })).toBeVisible();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Stale read" }).click();
    await expect(getPane(page, "Partitions")).toContainText("Held on the way to ByDate");
    await page.getByRole("button", { name: "Engine" }).click();
    await expectAccessible(page);
  });
}

test("keyboard input alone runs a request, highlights a row, opens a partition and changes a setting", async ({
  page,
}) => {
  async function tabUntilFocused(target, key = "Tab") {
    const element = await target.elementHandle();
    for (let presses = 0; presses < 80; presses++) {
      if (await element.evaluate((node) => node === document.activeElement)) return;
      await page.keyboard.press(key);
    }
    throw new Error(`${key} did not focus ${target} within 80 presses`);
  }
  await openPlayground(page);
  await tabUntilFocused(page.getByRole("button", { name: "Engine" }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("checkbox", { name: "Throttling" })).toBeFocused();
  await page.keyboard.press("Space");
  await expect(page.getByRole("checkbox", { name: "Throttling" })).not.toBeChecked();
  await page.keyboard.press("Escape");

  await tabUntilFocused(page.getByRole("textbox", { name: "Request" }));
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText("aws dynamodb scan --table-name Orders --limit 1");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(getPane(page, "Results")).toContainText("1 item · more pages");

  await tabUntilFocused(getPane(page, "Results").locator("summary").first());
  await expect(page.locator(".chip.lit").first()).toHaveText("2025-02-14 (returned)");
  await tabUntilFocused(page.getByRole("button", { name: "Open P1" }));
  await page.keyboard.press("Enter");
  await expect(getPane(page, "Partitions").getByRole("button", { name: "Back" })).toBeFocused();
});

test.describe("on a phone, in Japanese", () => {
  test.use({ ...phone, locale: "ja-JP" });

  test("the page does not overflow horizontally, examples run, and the language can be changed", async ({ page }) => {
    await openPlayground(page);
    await page.getByRole("button", { name: "テーブルと例" }).tap();
    await page.getByRole("button", { name: "同じ検索を Query で" }).tap();
    await expect(page.getByRole("region", { name: "キャパシティ" })).toContainText("0.5 RCU");
    await expect(page.getByRole("region", { name: "結果" })).toBeInViewport();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.viewport.width);
    await expectAccessible(page);

    await page.getByRole("button", { name: "メニュー" }).tap();
    await page.getByRole("button", { name: "English" }).tap();
    await page.reload();
    await expect(getPane(page, "Results")).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("lang", "en");
  });

  test("the editor starts near the top, the menu has the file actions, and Run scrolls to the result", async ({
    page,
  }) => {
    await page.setViewportSize({ width: 390, height: 500 });
    await openPlayground(page);
    const getEditorTop = async () => (await page.locator(".cm-editor").boundingBox()).y;
    expect(await getEditorTop()).toBeLessThanOrEqual(200);

    const menu = page.getByRole("button", { name: "メニュー" });
    await expect(page.getByRole("button", { name: "共有" })).toBeHidden();
    await menu.tap();
    await page.getByRole("button", { name: "共有" }).tap();
    await page.getByRole("dialog").getByRole("button", { name: "閉じる" }).tap();
    await expect(menu).toBeFocused();

    await menu.tap();
    await page.getByRole("button", { name: "English" }).tap();
    await expect(getPane(page, "Results")).not.toBeInViewport({ ratio: 0.99 });
    expect(await getEditorTop()).toBeLessThanOrEqual(200);
    await page.getByRole("button", { name: "Run", exact: true }).tap();
    await expect(getPane(page, "Results")).toBeInViewport({ ratio: 0.99 });
    await expect(page.getByRole("button", { name: "Delete item" }).first()).toBeInViewport({ ratio: 1 });
  });

  test("the menu names the step that Undo would revert", async ({ page }) => {
    await openPlayground(page);
    await page.locator(".cm-content").fill("INSERT INTO Orders VALUE {'UserId': 'U009', 'Date': '2026-01-01'}");
    await page.getByRole("button", { name: "実行", exact: true }).tap();
    await page.getByRole("button", { name: "メニュー" }).tap();
    await page.getByRole("button", { name: "元に戻す: INSERT Orders" }).tap();
    await expect(page.getByText("元に戻しました: INSERT Orders")).toBeVisible();
  });

  test("the sidebar collapses even when a run ends before the next animation frame", async ({ page }) => {
    await page.clock.install({ time: "2026-01-01T00:00:00Z" });
    await openPlayground(page);
    const toggle = page.getByRole("button", { name: "テーブルと例" });
    await toggle.tap();
    // While the clock is paused no animation frame or timer fires, so the whole run falls between two frames.
    await page.clock.pauseAt("2026-01-01T01:00:00Z");
    await page.getByRole("button", { name: "同じ検索を Query で" }).tap();
    await expect(page.getByRole("region", { name: "キャパシティ" })).not.toContainText("2.5 RCU");
    await page.clock.resume();
    await expect(toggle).toHaveAttribute("aria-expanded", "false");
    await expect(page.getByRole("region", { name: "結果" })).toBeInViewport();
  });
});
