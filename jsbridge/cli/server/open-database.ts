import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { type LocalTransport, openLocal } from "../../client/index.ts";
import type { ServerOptions, Settings } from "../../contract/index.ts";

/** Opens the database of `dynascope serve`. With seed files it has their contents, unless it has stored data, and a checkpoint. */
export async function openServedDatabase(options: ServerOptions): Promise<LocalTransport> {
  const { dataDirectory, seedFiles, throttle, lagMs, ttlDelayMs } = options;
  const settings = { throttle, lagMs, ttlDelayMs };
  if (dataDirectory !== undefined) await reportSqliteFiles(dataDirectory);
  let database = await openStoredDatabase(dataDirectory, settings);
  if (seedFiles.length === 0) return database;

  if (await hasContents(database)) {
    console.error(`--seed was skipped, because ${dataDirectory} already has data.`);
  } else {
    await database.close();
    database = await openSeededDatabase(options, settings);
  }
  await database.ask("saveCheckpoint", {});
  return database;
}

async function openStoredDatabase(directory: string | undefined, settings: Settings): Promise<LocalTransport> {
  try {
    return await openLocal({ storage: directory, ...settings });
  } catch (error) {
    if (directory !== undefined && error instanceof Error && error.name === "DamagedStoreError") {
      const { DATA_FILE } = await import("../../client/stores/directory.ts");
      error.message += `\n${join(directory, DATA_FILE)} has been left as it is. To start empty, pass another directory to --data.`;
    }
    throw error;
  }
}

async function hasContents(database: LocalTransport): Promise<boolean> {
  const [{ storedBytes, backupCount = 0 }, tables] = await Promise.all([
    database.ask("status", {}),
    database.ask("tables", {}),
  ]);
  return storedBytes > 0 || backupCount > 0 || tables.length > 0;
}

/** Loads all the seed files in memory, and only then stores them, in one write. */
async function openSeededDatabase({ seedFiles, dataDirectory }: ServerOptions, settings: Settings) {
  const seed = await (await import("./seed.ts")).loadSeedFiles(seedFiles, "--seed", settings);
  if (dataDirectory === undefined) return seed;
  const chunks = [];
  for await (const chunk of await seed.openSnapshotStream().finally(() => seed.close())) chunks.push(chunk);
  const store = await (await import("../../client/stores/directory.ts")).openDirectoryStore(dataDirectory);
  await store.replace(chunks).finally(() => store.close());
  return openStoredDatabase(dataDirectory, settings);
}

/** Says that DynamoDB Local's databases in `directory` are not read. */
async function reportSqliteFiles(directory: string): Promise<void> {
  // Opening the store creates a missing directory, and reports one that cannot be read.
  const names = (await readdir(directory).catch(() => [])).filter((name) => name.endsWith(".db"));
  if (names.length === 0) return;
  console.error(
    `${directory} has DynamoDB Local's SQLite files (${names.join(", ")}). Dynascope does not read them, and leaves ` +
      "them as they are. To move their data, pass the output of describe-table and scan to --seed.",
  );
}
