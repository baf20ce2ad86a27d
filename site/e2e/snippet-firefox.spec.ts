import { firefoxPath, runInFirefox } from "./testing/firefox.ts";
import { expect } from "./testing/fixtures.ts";
import { buildSnippetHtml, test } from "./testing/host.ts";

test("a snippet from another origin runs in Firefox", async ({ host }) => {
  test.skip(!firefoxPath, "Firefox is not installed");
  const url = await host.publish(buildSnippetHtml('sample="shop"', "SELECT * FROM Orders WHERE UserId = 'U001'"));
  const errors = await runInFirefox(async (page) => {
    await page.goto(url);
    await page.click("dynascope-snippet >>> button.primary");
    const text = () => page.$eval("dynascope-snippet", ({ shadowRoot }) => shadowRoot.textContent);
    await expect.poll(text, { timeout: 30_000 }).toMatch(/2 items.*2025-03-05 \(returned\).*0\.5 RCU/s);
  });
  expect(errors).toEqual([]);
});
