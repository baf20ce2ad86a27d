import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { type StaticServer, serveDirectory } from "./static-server.ts";

export { expect };

export const siteDirectory = join(import.meta.dirname, "../../../dist/site");
export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true };

interface Guard {
  /** Console errors that the test causes intentionally. */
  expectedErrors: RegExp[];
  /** Origins besides the site's that the test itself serves. */
  allowedOrigins: string[];
}

/** Serves the built site, and fails any test whose pages log an error or send a request to another origin. */
export const test = base.extend<{ guard: Guard }, { site: StaticServer }>({
  site: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const site = await serveDirectory(siteDirectory);
      await use(site);
      await site.close();
    },
    { scope: "worker" },
  ],
  baseURL: ({ site }, use) => use(site.url),
  guard: [
    async ({ context, site }, use) => {
      const guard: Guard = { expectedErrors: [], allowedOrigins: [site.url] };
      const errors: string[] = [];
      const requests: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      context.on("weberror", (failure) => errors.push(String(failure.error().stack)));
      context.on("request", (request) => {
        if (request.url().startsWith("http")) requests.push(request.url());
      });
      await use(guard);
      const allowed = guard.allowedOrigins.map((url) => new URL(url).origin);
      expect(errors.filter((text) => !guard.expectedErrors.some((pattern) => pattern.test(text)))).toEqual([]);
      expect(requests.filter((url) => !allowed.includes(new URL(url).origin))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Asserts that axe reports no serious or critical violation. */
export async function expectAccessible(page: Page): Promise<void> {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))).toEqual(
    [],
  );
}
