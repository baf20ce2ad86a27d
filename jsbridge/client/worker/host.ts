import type { Answer } from "../../contract/index.ts";
import { createNamedError, serializeError } from "../common/errors.ts";
import { copyReply } from "../common/json-codec.ts";
import type { LongRunningOptions, OpenOptions, Transport } from "../common/transport.ts";
import { LocalTransport } from "../local/transport.ts";
import { isAnalysis, runAnalysis } from "./analysis.ts";
import { scheduleIdleCollection } from "./idle-collection.ts";
import type { Invocation, MessageFromWorker, MessageToWorker, Port, WorkerMethods } from "./messages.ts";

/** The functions that a worker needs from the layers above `client/`. */
export interface WorkerServices {
  connect(options: OpenOptions): Promise<Transport>;
  runTask(transport: Transport, name: string, args: unknown[]): Promise<unknown>;
}

/** Runs in the worker: owns its databases, and replies to each invocation that arrives on `port`. */
export function hostDatabases(
  port: Port<MessageFromWorker, MessageToWorker>,
  { connect, runTask }: WorkerServices,
): void {
  const databases = new Map<number, Transport>();
  const abortControllers = new Map<number, AbortController>();

  function registerDatabase(databaseId: number, transport: Transport): void {
    databases.set(databaseId, transport);
    void transport.closed.then((cause) => {
      databases.delete(databaseId);
      port.postMessage({ closedDatabaseId: databaseId, cause: cause && serializeError(cause) });
    });
  }

  function bindMethods(databaseId: number): WorkerMethods {
    const getTransport = () => {
      const transport = databases.get(databaseId);
      if (!transport) throw createNamedError("DatabaseClosedError", "The database is closed.");
      return transport;
    };
    return {
      async open(options, livenessLockName) {
        registerDatabase(databaseId, await connect(options));
        if (livenessLockName) await acquireLivenessLock(livenessLockName);
      },
      copy: async (copyId, settings) => registerDatabase(copyId, await getTransport().copy(settings)),
      send(...args) {
        const reply = getTransport().send(...args);
        return reply instanceof Promise ? reply : copyReply(reply);
      },
      ask(method, args) {
        const transport = getTransport();
        if (!isAnalysis(method) || !(transport instanceof LocalTransport)) return transport.ask(method, args);
        return runAnalysis(transport, method, args) as Promise<Answer<typeof method>>;
      },
      apply: (...args) => getTransport().apply(...args),
      runTask: (name, ...args) => runTask(getTransport(), name, args),
      snapshot: () => getTransport().snapshot(),
      close: async () => databases.get(databaseId)?.close(),
    };
  }

  function createLongRunningOptions(id: number): LongRunningOptions {
    const controller = new AbortController();
    abortControllers.set(id, controller);
    return { signal: controller.signal, onProgress: (progress) => port.postMessage({ id, progress }) };
  }

  async function handleInvocation({ id, databaseId, method, args, optionsIndex }: Invocation): Promise<void> {
    if (optionsIndex >= 0) Object.assign(args[optionsIndex] as object, createLongRunningOptions(id));
    try {
      port.postMessage({ id, result: await Reflect.apply(bindMethods(databaseId)[method], undefined, args) });
    } catch (error) {
      port.postMessage({ id, error: serializeError(error) });
    }
    abortControllers.delete(id);
    scheduleIdleCollection(databases.get(databaseId));
  }

  port.addEventListener("message", ({ data }) => {
    if ("abort" in data) abortControllers.get(data.abort)?.abort();
    else void handleInvocation(data);
  });
}

/** Resolves once the Web Lock `lockName` is acquired. The lock is released only when this worker terminates. */
function acquireLivenessLock(lockName: string): Promise<void> {
  return new Promise((resolve) => navigator.locks.request(lockName, () => new Promise(() => resolve())));
}
