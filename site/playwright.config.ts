import { defineConfig } from "@playwright/test";
import { findChromium } from "./e2e/testing/chromium.ts";

export default defineConfig({
  testDir: "e2e",
  outputDir: "../test-results",
  forbidOnly: Boolean(process.env.CI),
  fullyParallel: true,
  workers: 2,
  timeout: 60_000,
  expect: { timeout: 10_000 },
  reporter: "line",
  use: {
    viewport: { width: 1440, height: 860 },
    locale: "en-US",
    // Only the service worker's tests allow it. In any other test it would download the whole site.
    serviceWorkers: "block",
    launchOptions: { executablePath: findChromium() },
  },
});
