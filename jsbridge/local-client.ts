import type { Transport } from "./client/index.ts";
import { Client } from "./client.ts";
import type { Settings } from "./contract/index.ts";
import { runTask, type TaskArgs, type TaskName, type TaskResult } from "./tasks.ts";

/** A client whose tasks run on this thread. */
export class LocalClient extends Client {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    super(transport);
    this.#transport = transport;
  }

  runTask<Name extends TaskName>(name: Name, ...args: TaskArgs<Name>): Promise<TaskResult<Name>> {
    return runTask(this, name, args) as Promise<TaskResult<Name>>;
  }

  async copy(settings?: Settings): Promise<Client> {
    return new LocalClient(await this.#transport.copy(settings));
  }
}
