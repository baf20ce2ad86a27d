import type { MethodName } from "../../contract/index.ts";
import { createEventLoopYielder, waitForMessageTask } from "../common/event-loop.ts";
import { truncateNesting } from "../common/nesting.ts";
import { SerialQueue } from "../common/serial-queue.ts";
import type { LocalTransport } from "../local/transport.ts";

/** A Run makes several requests in turn, and each may wait for one slice. */
const TIME_SLICE_MS = 2;

/** Each analysis builds scratch tables, so only one runs at a time. */
const analysisQueue = new SerialQueue();

/** Reports whether the engine can run `method` in steps. These methods make trial runs, and change nothing. */
export const isAnalysis = (method: MethodName) => method === "advise" || method === "review";

/** Returns the result of `database.ask(method, args)`. It runs on a copy, so other requests need not wait for it. */
export async function runAnalysis(database: LocalTransport, method: MethodName, args: unknown): Promise<unknown> {
  const argument = JSON.stringify(truncateNesting(args) ?? {});
  const copy = await database.copy();
  try {
    return await analysisQueue.add(async () => {
      const yieldIfDue = createEventLoopYielder({ timeSliceMs: TIME_SLICE_MS, waitForNextTask: waitForMessageTask });
      await copy.run((handle) => handle.callOwnerMethod("startAnalysis", { method, argument }));
      for (;;) {
        const { isDone, result } = await copy.run((handle) => handle.callOwnerMethod("stepAnalysis", {}));
        if (isDone) return result;
        await yieldIfDue();
      }
    });
  } finally {
    await copy.close();
  }
}
