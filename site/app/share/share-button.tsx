import { useState } from "preact/hooks";
import { useStrings } from "../../strings/use-strings.ts";
import { workspaceStrings } from "../../strings/workspaces.ts";
import { Button } from "../../ui/button.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { sessions } from "../state/sessions.ts";

const ShareDialog = lazy(async () => (await import("./share-dialog.tsx")).ShareDialog);

export function ShareButton() {
  const t = useStrings(workspaceStrings);
  const [sharing, setSharing] = useState(false);
  return (
    <>
      <Button
        aria-haspopup="dialog"
        disabled={sessions.openFailure.value !== undefined}
        onClick={() => setSharing(true)}
      >
        {t.share}
      </Button>
      {sharing && <ShareDialog onClose={() => setSharing(false)} />}
    </>
  );
}
