// Compares Dynascope with dynoxide's browser build. Each runs in a Web Worker in Chromium.
import { printComparison } from "./report.mjs";
import { runInTab } from "./tab.mjs";
import { createWorkloads } from "./workload.mjs";

export async function runBenchmark({ quick }) {
  const title = "In Chromium: times faster than dynoxide";
  if (!process.env.DYNOXIDE) {
    console.log(
      `\n## ${title}\n\nSkipped: set DYNOXIDE to the directory of its engine-client.js, worker and wasm files.`,
    );
    return;
  }
  const results = {};
  await runInTab(async (page) => {
    for (const { label, spec } of createWorkloads(quick)) {
      results[label] = await page.evaluate((workloadSpec) => globalThis.compareWithDynoxide(workloadSpec), spec);
    }
  }, process.env.DYNOXIDE);
  printComparison(title, results);
}
