import { REMOTE_METHODS, type Settings, STATELESS_METHODS } from "../../contract/index.ts";
import { createNamedError } from "../common/errors.ts";
import { parseResponse } from "../common/json-codec.ts";
import { SerialQueue } from "../common/serial-queue.ts";
import type { Chunk } from "../common/store.ts";
import { collectSteps, type Transport } from "../common/transport.ts";
import { openLocal } from "../local/transport.ts";
import { keepClientDocuments } from "./client-documents.ts";
import { callControlMethod, sendControlRequest } from "./control-request.ts";
import { type DatabaseVersion, LINE_FEED } from "./protocol.ts";

/** Connects to the database at `endpoint`. Copies are made on this thread, so dry runs put no load on the endpoint. */
export async function attachToEndpoint(endpoint: string): Promise<Transport> {
  await callControlMethod(endpoint, "Version", {});
  const closeController = new AbortController();
  const { signal } = closeController;
  let mirror: { tag: string; database: Transport } | undefined;
  const mirrorQueue = new SerialQueue();

  async function snapshot(): Promise<Blob> {
    const reply = await sendControlRequest(endpoint, "Snapshot", "{}", signal);
    return reply.status === 200 ? new Blob([reply.body]) : parseResponse(reply);
  }

  /** Copies the local mirror of the database, after downloading a new snapshot if the endpoint's data has changed. */
  async function copyMirror(settings?: Settings): Promise<Transport> {
    const { tag, status } = await callControlMethod<DatabaseVersion>(endpoint, "Version", {}, signal);
    const { clock, throttle, lagMs, hold, tableChangeMs, ttlDelayMs, ttlClock, limits, now } = status;
    if (mirror?.tag !== tag) {
      // The mirror itself must delete no expired item: each copy does so under the endpoint's current settings.
      const database = await openLocal({ from: await snapshot(), startTime: now, clock, ttlClock: "manual" });
      await mirror?.database.close();
      mirror = { tag, database };
    }
    return mirror.database.copy({
      clock,
      throttle,
      lagMs,
      hold,
      tableChangeMs,
      ttlDelayMs,
      ttlClock,
      ...settings,
      limits: { ...limits, ...settings?.limits },
    });
  }

  function copy(settings?: Settings): Promise<Transport> {
    return mirrorQueue.add(() => copyMirror(settings));
  }

  return keepClientDocuments({
    async send(operation, request, format, region = "") {
      const target = `${format === "traced" ? "Trace" : "Call"}.${encodeURIComponent(operation)}${region && `.${encodeURIComponent(region)}`}`;
      const reply = await sendControlRequest(endpoint, target, request as string | Chunk, signal);
      const separatorIndex = reply.body.lastIndexOf(LINE_FEED);
      // A reply without the separator is an error from the HTTP layer: the request never reached the engine.
      if (separatorIndex < 0) return parseResponse(reply);
      return {
        status: reply.status,
        body: reply.body.subarray(0, separatorIndex),
        trace: reply.body.subarray(separatorIndex + 1),
      };
    },
    async ask(name, args) {
      if (REMOTE_METHODS.has(name)) return callControlMethod(endpoint, `Ask.${name}`, args, signal);
      const localDatabase = await (STATELESS_METHODS.has(name) ? openLocal() : copy());
      return localDatabase.ask(name, args).finally(() => localDatabase.close());
    },
    async apply(steps, options) {
      const body = Array.isArray(steps) ? steps : await collectSteps(steps);
      await callControlMethod(endpoint, "Apply", body, AbortSignal.any([signal, options?.signal ?? signal]));
    },
    snapshot,
    copy,
    async close() {
      closeController.abort(createNamedError("DatabaseClosedError", "The database is closed."));
      await mirrorQueue.add(() => mirror?.database.close());
    },
    closed: new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined))),
  });
}
