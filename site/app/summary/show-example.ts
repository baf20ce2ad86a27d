import { withUnthrottledCopy } from "../../../jsbridge/client/index.ts";
import type { RequestGroup } from "../../../jsbridge/contract/index.ts";
import { getExampleCall, listGroupTables } from "../../../jsbridge/design/index.ts";
import { listTableNames } from "../../panes/common/load-view-model.ts";
import { getFeed } from "../session/feed.ts";
import type { Run } from "../session/results.ts";
import type { Session } from "../session/session.ts";
import type { GroupRow } from "./group-rows.ts";
import { getSummary } from "./summary.ts";

/** Runs the example of `group` on a copy of the database, after its setup, so that the application's data is unchanged. */
async function replayExample(session: Session, group: RequestGroup): Promise<Run> {
  const dataVersion = session.status.peek()?.dataVersion;
  const outcome = await withUnthrottledCopy(await session.waitForDatabase(), async (copy) => {
    for (const { operation, request } of group.exampleSetup ?? []) await copy.attempt(operation, request);
    const { operation, request } = getExampleCall(group);
    return copy.attempt(operation, request);
  });
  return { outcomes: [outcome], shownIndex: 0, isWatched: true, isReplayed: true, dataVersion };
}

/** Returns the newest request of the live list that has the operation and the tables of `group`, if no other group does. */
function findLiveRun(session: Session, { operation, table }: RequestGroup): Run | undefined {
  const rows = getSummary(session).rows.peek();
  if (rows.filter(({ group }) => group.operation === operation && group.table === table).length > 1) return undefined;
  return getFeed(session)
    .runs.peek()
    .find(
      ({ outcomes: [outcome] }) =>
        outcome?.operation === operation && listTableNames(outcome).sort().join(", ") === table,
    );
}

/** Shows a request of the group of `row` in the panes. Resolves to false if there is none to show. */
export async function showExample(session: Session, { key, group }: GroupRow): Promise<boolean> {
  const tableNames = session.tables.peek().map(({ name }) => name);
  const canReplay = group.example && listGroupTables(group).every((name) => tableNames.includes(name));
  const run = canReplay ? await replayExample(session, group) : findLiveRun(session, group);
  if (!run) return false;
  if (getSummary(session).selectedKey.peek() === key) {
    getFeed(session).setFollowing(false);
    session.results.show(run);
  }
  return true;
}
