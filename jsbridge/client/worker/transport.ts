import { collectSteps, type OpenOptions } from "../common/transport.ts";
import { WorkerChannel, type WorkerLike } from "./channel.ts";
import type { WorkerMethods, WorkerTransport } from "./messages.ts";

/**
 * Returns a `connect` function that opens every database in one worker, whose script must call `hostDatabases`.
 * The worker starts with the first database, and is restarted by the first call after it has stopped.
 */
export function createWorkerConnector(
  startWorker: () => WorkerLike,
): (options?: OpenOptions) => Promise<WorkerTransport> {
  let currentChannel: WorkerChannel | undefined;
  return async (options = {}) => {
    if (!currentChannel || currentChannel.terminationError) currentChannel = new WorkerChannel(startWorker());
    const channel = currentChannel;
    const databaseId = channel.allocateId();
    // When the browser terminates a worker, no event fires, but the worker's Web Locks are released. Waiting for one
    // detects the termination. That is useful only with `storage`, since other data cannot be recovered.
    const livenessLockName = options.storage === undefined ? undefined : `dynascope-worker:${Math.random()}`;
    await channel.invoke(databaseId, "open", [options, livenessLockName]);
    if (livenessLockName) void navigator.locks.request(livenessLockName, () => channel.stop("it was terminated"));
    return createWorkerTransport(channel, databaseId);
  };
}

function createWorkerTransport(channel: WorkerChannel, databaseId: number): WorkerTransport {
  let closeCause: Error | undefined;
  const closed = new Promise<Error | undefined>((resolve) =>
    channel.addCloseListener(databaseId, (cause) => {
      closeCause = cause;
      resolve(cause);
    }),
  );
  const createRemoteMethod =
    (method: keyof WorkerMethods) =>
    <Result>(...args: unknown[]): Promise<Result> =>
      closeCause ? Promise.reject(closeCause) : channel.invoke(databaseId, method, args);

  return {
    send: createRemoteMethod("send"),
    ask: createRemoteMethod("ask"),
    // An array is posted at once, which keeps it in order with the caller's next request.
    apply: async (steps, options) =>
      createRemoteMethod("apply")(Array.isArray(steps) ? steps : await collectSteps(steps), options),
    runTask: createRemoteMethod("runTask"),
    snapshot: createRemoteMethod("snapshot"),
    async copy(settings) {
      const copyId = channel.allocateId();
      await createRemoteMethod("copy")(copyId, settings);
      return createWorkerTransport(channel, copyId);
    },
    async close() {
      if (!closeCause) await createRemoteMethod("close")();
    },
    closed,
  };
}
