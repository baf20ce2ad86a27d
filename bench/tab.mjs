// Builds bench/tab, serves it on loopback and opens it in Chromium.
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build, preview } from "vite";

/** Returns the result of `task(page, browser)`. If `peerDirectory` is given, its files are served at /peer/. */
export async function runInTab(task, peerDirectory) {
  const outDir = await mkdtemp(join(tmpdir(), "dynascope-bench-"));
  const config = {
    root: join(import.meta.dirname, "tab"),
    configFile: false,
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir },
  };
  await build(config);
  if (peerDirectory) await cp(peerDirectory, join(outDir, "peer"), { recursive: true });
  const server = await preview({ ...config, preview: { host: "127.0.0.1", port: 0 } });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM || undefined });
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    return await task(page, browser);
  } finally {
    await browser.close();
    await server.close();
    await rm(outDir, { recursive: true });
  }
}
