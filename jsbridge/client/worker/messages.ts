import type { SerializedError } from "../common/errors.ts";
import type { OpenOptions, Progress, Transport } from "../common/transport.ts";

/** A transport whose engine is in a Web Worker. */
export interface WorkerTransport extends Transport {
  /** Runs the task `name` in the worker. */
  runTask(name: string, ...args: unknown[]): Promise<unknown>;
  copy(...args: Parameters<Transport["copy"]>): Promise<WorkerTransport>;
}

/** The methods that can be invoked in the worker. The caller allocates the ID that identifies each database there. */
export type WorkerMethods = Omit<WorkerTransport, "closed" | "copy"> & {
  /** If `livenessLockName` is given, the worker holds that Web Lock until it terminates. */
  open(options: OpenOptions, livenessLockName?: string): Promise<void>;
  copy(copyId: number, ...args: Parameters<Transport["copy"]>): Promise<void>;
};

export interface Invocation {
  id: number;
  databaseId: number;
  method: keyof WorkerMethods;
  args: unknown[];
  /** The index in `args` of the options that had a `signal` or an `onProgress`, or -1. Separate messages relay both. */
  optionsIndex: number;
}

export type MessageToWorker = Invocation | { abort: number };

export type MessageFromWorker =
  | { id: number; result: unknown }
  | { id: number; error: SerializedError }
  | { id: number; progress: Progress }
  | { closedDatabaseId: number; cause?: SerializedError };

/** The part of a Worker, a worker's global scope or a MessagePort that either side needs. */
export interface Port<Sent, Received> {
  postMessage(message: Sent): void;
  addEventListener(type: "message", listener: (event: { data: Received }) => void): void;
}
