import type { Database } from "./client/index.ts";

/**
 * Loaders of the functions that `db.runTask(name, ...args)` runs on the engine's thread, which in the page is a Web
 * Worker. A task's first parameter is the database. Its other arguments and its result must be structured-cloneable,
 * except for the `signal` and `onProgress` of an options argument.
 */
const taskLoaders = {
  run: async () => (await import("./commands/run.ts")).runScript,
  convert: async () => (await import("./commands/convert-script.ts")).convertScript,
  import: async () => (await import("./files/import/index.ts")).importFile,
  previewImport: async () => (await import("./files/import/index.ts")).previewImport,
  loadWorkspaceFile: async () => (await import("./files/import/workspace-file.ts")).loadWorkspaceFile,
  export: async () => (await import("./files/export/index.ts")).exportFile,
  checkPatterns: async () => (await import("./design/check.ts")).checkPatterns,
  tryPattern: async () => (await import("./design/check.ts")).tryPattern,
  share: async () => (await import("./files/workspace/link.ts")).createDatabaseShareFragment,
  readCollections: async () => (await import("./design/collections.ts")).readCollections,
};

export type TaskName = keyof typeof taskLoaders;
type Task<Name extends TaskName> = Awaited<ReturnType<(typeof taskLoaders)[Name]>>;
export type TaskArgs<Name extends TaskName> = Parameters<Task<Name>> extends [unknown, ...infer Rest] ? Rest : never;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<Task<Name>>>;

/** Starts to load the task `name` before its first run, which reports any failure. */
export function preloadTask(name: TaskName): void {
  taskLoaders[name]().catch(() => {});
}

/** Loads the task `name` and runs it on this thread. `Client.runTask` checks `args` against the task's signature. */
export async function runTask(db: Database, name: string, args: unknown[]): Promise<unknown> {
  const task = await taskLoaders[name as TaskName]();
  return Reflect.apply(task, undefined, [db, ...args]);
}
