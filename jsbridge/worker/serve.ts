import { connect, Database, hostDatabases } from "../client/index.ts";
import { runTask } from "../tasks.ts";

/** Serves the invocations that arrive on `port`. A worker's script passes `self`. */
export function serveWorker(port: Parameters<typeof hostDatabases>[0]): void {
  hostDatabases(port, { connect, runTask: (transport, name, args) => runTask(new Database(transport), name, args) });
}
