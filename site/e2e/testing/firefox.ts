import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch, type Page } from "puppeteer-core";
import { findOnPath } from "./chromium.ts";

export const firefoxPath = process.env.FIREFOX || findOnPath("firefox-esr", "firefox");

/**
 * Runs `action` in an unmodified Firefox over WebDriver BiDi, since Playwright supports only its own Firefox build.
 * Returns the page's uncaught errors.
 */
export async function runInFirefox(action: (page: Page) => Promise<void>): Promise<string[]> {
  const browser = await launch({
    browser: "firefox",
    executablePath: firefoxPath,
    defaultViewport: { width: 1440, height: 860 },
  });
  const errors: string[] = [];
  try {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(String(error)));
    await action(page);
  } finally {
    await browser.close();
  }
  return errors;
}

/** Keeps a new profile from contacting Mozilla's servers and from opening a first-run tab. */
const PROFILE_PREFERENCES = `user_pref("network.dns.disabled", true);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");`;

/**
 * Keeps `url` open in a Firefox that has no WebDriver session, until `action` settles. Use it for a page that starts a
 * Worker inside a Worker: during a session, about one such `new Worker` call in 20 never returns (Firefox 153).
 */
export async function openInFirefoxWithoutDriver(url: string, action: () => Promise<void>): Promise<void> {
  const profilePath = await mkdtemp(join(tmpdir(), "dynascope-firefox-"));
  await writeFile(join(profilePath, "user.js"), PROFILE_PREFERENCES);
  const firefox = spawn(firefoxPath, ["--headless", "--no-remote", "--profile", profilePath, url], { stdio: "ignore" });
  const exited = once(firefox, "exit");
  try {
    await action();
  } finally {
    firefox.kill();
    await exited;
    await rm(profilePath, { recursive: true, maxRetries: 3 });
  }
}
