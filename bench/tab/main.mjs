// The functions that the benchmarks call inside a tab. Each engine runs in a Web Worker, without persistence.
import { openInWorker } from "../../jsbridge/worker/open.ts";
import { compareClients } from "../compare.mjs";
import { measureLargeTable } from "../large-table.mjs";
import { Workload } from "../workload.mjs";

globalThis.compareWithDynoxide = async (spec) => {
  const { EngineClient } = await import(/* @vite-ignore */ `${location.origin}/peer/engine-client.js`);
  const dynascope = await openInWorker();
  const dynoxide = new EngineClient({ ephemeral: true });
  try {
    return await compareClients(new Workload(spec), [
      (operation, request) => dynascope.call(operation, request),
      (operation, request) => dynoxide.execute(operation, request),
    ]);
  } finally {
    await dynascope.close();
    dynoxide.terminate();
  }
};

globalThis.measureLargeTable = (itemCount) => measureLargeTable(openInWorker, itemCount);
