import type { IndexReport } from "../../../../jsbridge/contract/index.ts";
import { reportStrings } from "../../../strings/simulate-report.ts";
import { useStrings } from "../../../strings/use-strings.ts";
import { formatPercentage, toCssPercentage } from "../charts/format.ts";

const MAX_KEYS = 5;
/** A key that receives a smaller fraction of the requests is not listed. */
const MIN_REQUEST_SHARE = 0.01;

export function HottestKeys({ indexReport: { hottestKeys, requests } }: { indexReport: IndexReport }) {
  const t = useStrings(reportStrings);
  const hotKeys = hottestKeys.filter((key) => key.requests >= requests * MIN_REQUEST_SHARE).slice(0, MAX_KEYS);
  return (
    <div>
      <h4>{t.hottestKeys}</h4>
      {hotKeys.length === 0 && <p class="muted">{t.noHotKey}</p>}
      <ol class="hot-keys">
        {hotKeys.map((key) => (
          <li key={key.key} style={{ "--share": toCssPercentage(key.requests / requests) }}>
            <code class="truncate">{key.key}</code>
            {key.throttled > 0 && (
              <span class="muted">{t.partThrottled(formatPercentage(key.throttled, key.requests))}</span>
            )}
            <b>{formatPercentage(key.requests, requests)}</b>
          </li>
        ))}
      </ol>
    </div>
  );
}
