import { exploreStrings } from "../../strings/explore.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { sessions } from "../state/sessions.ts";
import { attachEndpoint, detachEndpoint } from "../workspaces/lifecycle.ts";

const SandboxMenu = lazy(async () => (await import("../sandbox/sandbox-menu.tsx")).SandboxMenu);

/** The contents of host.json: the services of the server that hosts the page. It is empty on a static host. */
interface HostConfig {
  endpoint?: string;
  sandboxes?: string;
}

async function fetchHostConfig(): Promise<HostConfig> {
  return navigator.onLine ? (await fetch("./host.json")).json() : {};
}

export function HostActions() {
  const t = useStrings(exploreStrings);
  const { endpoint, sandboxes } = useAsync(fetchHostConfig, []).value ?? {};
  const attachedUrl = sessions.root.value.connection.value?.endpoint;
  if (sandboxes) {
    return (
      <SandboxMenu sandboxes={sandboxes} endpoint={attachedUrl} onAttach={attachEndpoint} onDetach={detachEndpoint} />
    );
  }
  if (!endpoint || attachedUrl) return null;
  return (
    <Button title={t.attachHint} onClick={() => attachEndpoint(endpoint)}>
      {t.attach}
    </Button>
  );
}
