import { exploreStrings } from "../../../strings/explore.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { Checkbox } from "../../../ui/field.tsx";
import { SidebarSection } from "../../../ui/sidebar-section.tsx";
import { getFeed } from "../../session/feed.ts";
import { useSession } from "../../session/hooks.ts";
import { getSummary } from "../../summary/summary.ts";
import { RunRow } from "./history.tsx";

export function LiveRequests() {
  const session = useSession();
  const t = useStrings(exploreStrings);
  const feed = getFeed(session);
  const [runs, missedCount, connection] = [feed.runs.value, feed.missedCount.value, feed.connection.value];
  const isIsolated = getSummary(session).served.value?.isolate;
  return (
    <SidebarSection title={t.live}>
      <div class="sidebar-note stack">
        {connection === "live" && runs.length === 0 && (
          <p>
            {isIsolated ? t.waitingForIsolatedRequests : t.waitingForRequests}{" "}
            <code>{session.connection.value?.endpoint?.split("?", 1)[0]}</code>
          </p>
        )}
        {connection === "unreachable" && <p role="alert">{t.endpointUnreachable}</p>}
        {connection === "busy" && <p role="status">{t.endpointBusy}</p>}
        {connection === "deleted" && <p>{t.endpointDeleted}</p>}
        {runs.length > 0 && (
          <Checkbox
            label={t.follow}
            value={feed.isFollowing.value}
            onChange={(enabled) => feed.setFollowing(enabled)}
          />
        )}
        {missedCount > 0 && <p>{t.missed(missedCount)}</p>}
      </div>
      <div class="sidebar-scroller">
        {runs.map((run) => (
          <RunRow
            key={run}
            run={run}
            onClick={() => {
              feed.setFollowing(false);
              session.results.show(run);
            }}
          />
        ))}
      </div>
    </SidebarSection>
  );
}
