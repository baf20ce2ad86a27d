import { useEffect, useMemo } from "preact/hooks";
import { createUnthrottledCopy, type Database } from "../../../jsbridge/client/index.ts";
import type { DesignOverrides } from "../../../jsbridge/contract/index.ts";
import { createSimulationDatabase } from "../../simulation/run.ts";
import type { Scenario } from "../../simulation/scenario.ts";
import { getFeed } from "../session/feed.ts";
import { useSession } from "../session/hooks.ts";

/** Returns the database from `create`. It is closed, and `create` is called again, when `inputs` change. */
function useOwnedDatabase(
  create: () => Promise<Database> | undefined,
  inputs: unknown[],
): Promise<Database> | undefined {
  const { database, opened } = useMemo(() => {
    const created = create();
    // If the database could not be created, the hooks that await it report the error, and there is nothing to close.
    return { database: created, opened: created?.catch(() => undefined) };
  }, inputs);
  useEffect(() => () => void Promise.allSettled([opened?.then((db) => db?.close())]), [opened]);
  return database;
}

/** Returns a copy of `snapshot` for one design. It is rebuilt only when necessary, because that is slow for a large table. */
function useDesignDatabase(
  snapshot: Promise<Database> | undefined,
  example: Scenario["example"],
  overrides?: DesignOverrides,
) {
  // The first four members belong to the workload, and do not affect the database.
  const { shards, shardedIndex, targetPercent, maximum, ...tableOverrides } = overrides ?? {};
  return useOwnedDatabase(
    () => overrides && snapshot?.then((db) => createSimulationDatabase(db, example, overrides)),
    [snapshot, JSON.stringify(tableOverrides)],
  );
}

/**
 * Returns a database for each design of `scenario`, all made from one snapshot of the session's database.
 *
 * Normally a change to the data replaces the snapshot. A watched application may never stop writing, so its changes only
 * set `isOutdated`, and the snapshot is replaced when `runKey` next changes.
 */
export function useSimulationDatabases({ example, designs }: Scenario, runKey: string) {
  const session = useSession();
  const db = session.database.value;
  const { hasLiveFeed } = session.capabilities;
  // The feed is what refreshes `session.status` when the application writes.
  useEffect(() => {
    if (hasLiveFeed) getFeed(session);
  }, [hasLiveFeed]);
  const currentVersion = example ? undefined : session.status.value?.dataVersion;
  const snapshotVersion = useMemo(() => currentVersion, [db, hasLiveFeed ? runKey : currentVersion]);
  const snapshot = useOwnedDatabase(() => db && createUnthrottledCopy(db), [db, snapshotVersion]);
  const first = useDesignDatabase(snapshot, example, designs[0]);
  const second = useDesignDatabase(snapshot, example, designs[1]);
  const simulationDbs = useMemo(() => [first, second].filter((database) => database !== undefined), [first, second]);
  return { simulationDbs, isOutdated: snapshotVersion !== currentVersion };
}
