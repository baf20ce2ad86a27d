import { createWorkerConnector, type OpenOptions, type WorkerLike, type WorkerTransport } from "../client/index.ts";
import { Client } from "../client.ts";
import type { Settings } from "../contract/index.ts";
import type { TaskArgs, TaskName, TaskResult } from "../tasks.ts";

/** A client whose tasks run in the worker, so that the calling thread loads none of their code. */
class WorkerClient extends Client {
  readonly #transport: WorkerTransport;

  constructor(transport: WorkerTransport) {
    super(transport);
    this.#transport = transport;
  }

  runTask<Name extends TaskName>(name: Name, ...args: TaskArgs<Name>): Promise<TaskResult<Name>> {
    return this.#transport.runTask(name, ...args) as Promise<TaskResult<Name>>;
  }

  async copy(settings?: Settings): Promise<Client> {
    return new WorkerClient(await this.#transport.copy(settings));
  }
}

/** Returns an `open` function that opens every database in the one worker that `startWorker` creates. */
export function createWorkerOpener(startWorker: () => WorkerLike): (options?: OpenOptions) => Promise<Client> {
  const connectToWorker = createWorkerConnector(startWorker);
  return async (options) => new WorkerClient(await connectToWorker(options));
}
