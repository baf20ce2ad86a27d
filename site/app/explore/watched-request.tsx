import { printCli } from "../../../jsbridge/commands/index.ts";
import type { Call } from "../../../jsbridge/contract/index.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { printForMode } from "../editor/modes.ts";
import { RequestText } from "../items/fields.tsx";
import { getFeed } from "../session/feed.ts";
import { useSession } from "../session/hooks.ts";
import "./watched-request.css";

/** Shows the application's request that the panes display, which is not the one in the editor. */
export function WatchedRequest({ call, isReplayed }: { call: Call; isReplayed?: boolean }) {
  const session = useSession();
  const t = useStrings(exploreStrings);

  /** Does not run the request, since that would repeat the application's write. */
  async function openInEditor() {
    getFeed(session).setFollowing(false);
    session.editor.setRequest(await printForMode(session, session.editor.mode.peek(), call));
  }

  return (
    <div class="pane-note watched-request">
      <div class="row">
        <b>{isReplayed ? t.replayedRequest : t.watchedRequest}</b>
        <Button small onClick={() => openInEditor().catch(showErrorToast)}>
          {t.openInEditor}
        </Button>
      </div>
      <RequestText label={t.watchedRequest} text={printCli(call)} />
    </div>
  );
}
