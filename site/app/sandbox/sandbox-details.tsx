import { useContext, useState } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import { formatBytes, formatNumber } from "../../strings/format.ts";
import { sandboxStrings } from "../../strings/sandbox.ts";
import { LanguageContext, useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { downloadFile } from "../../ui/download.ts";
import { Field } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { showToast } from "../../ui/toast.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { readPreference, writePreference } from "../state/preferences.ts";
import { formatRoute } from "../state/route.ts";
import { deleteSandbox, downloadSandbox, fetchSandboxInfo, type SandboxInfo } from "./api.ts";
import { LAST_SANDBOX_PREFERENCE } from "./new-sandbox.tsx";

const SECONDS_PER_DAY = 86_400;

interface SandboxDetailsProps {
  endpoint: string;
  onDone: () => void;
  onDeleted: () => void;
}

export function SandboxDetails({ endpoint, onDone, onDeleted }: SandboxDetailsProps) {
  const t = useStrings(sandboxStrings);
  const info = useAsync((signal) => fetchSandboxInfo(endpoint, signal), [endpoint]);
  const [confirming, setConfirming] = useState(false);
  const [failure, setFailure] = useState<unknown>();
  const error = failure ?? info.error;

  async function handleDownload() {
    downloadFile("sandbox.dynascope.json", await downloadSandbox(endpoint));
  }

  async function handleDelete() {
    await deleteSandbox(endpoint);
    if (readPreference(LAST_SANDBOX_PREFERENCE) === endpoint) writePreference(LAST_SANDBOX_PREFERENCE, "");
    showToast(t.deleted);
    onDeleted();
  }

  return (
    <>
      <Field label={t.endpoint} hint={t.secret}>
        {(control) => (
          <div class="sandbox-copyable">
            <input {...control} class="input mono" readOnly value={endpoint} />
            <CopyButton text={endpoint} />
          </div>
        )}
      </Field>
      {info.value && <ExampleCommand endpoint={endpoint} />}
      {info.value && <ExpiryAndUsage {...info.value} />}
      {error !== undefined && <Notice tone="danger">{getErrorMessage(error)}</Notice>}
      <div class="row">
        <Button variant="primary" onClick={onDone}>
          {t.done}
        </Button>
        <CopyButton text={() => formatAttachLink(endpoint)}>{t.copyLink}</CopyButton>
        <Button onClick={() => handleDownload().catch(setFailure)}>{t.download}</Button>
        <Button aria-expanded={confirming} onClick={() => setConfirming(!confirming)}>
          {t.delete}
        </Button>
      </div>
      {confirming && (
        <Notice
          tone="danger"
          actions={
            <Button variant="danger" onClick={() => handleDelete().catch(setFailure)}>
              {t.deletePermanently}
            </Button>
          }
        >
          {t.confirmDelete}
        </Notice>
      )}
    </>
  );
}

function formatAttachLink(endpoint: string): string {
  return new URL(formatRoute("explore", "", { attach: new URL(endpoint).pathname }), location.href).href;
}

/** Render this only after the sandbox has responded, which proves that its id is alphanumeric and safe in a shell. */
function ExampleCommand({ endpoint }: { endpoint: string }) {
  const t = useStrings(sandboxStrings);
  const { origin, pathname } = new URL(endpoint);
  const command = [
    "AWS_ACCESS_KEY_ID=any AWS_SECRET_ACCESS_KEY=any \\",
    "aws dynamodb list-tables --region us-east-1 \\",
    `  --endpoint-url ${origin}${pathname}`,
  ].join("\n");
  return (
    <Field label={t.tryIt}>
      {(control) => (
        <div class="sandbox-copyable">
          <textarea {...control} class="input mono" readOnly rows={4} value={command} />
          <CopyButton text={command} />
        </div>
      )}
    </Field>
  );
}

function ExpiryAndUsage({ expiresAt, storedBytes, limits }: SandboxInfo) {
  const t = useStrings(sandboxStrings);
  const date = new Date(expiresAt).toLocaleString(useContext(LanguageContext), {
    dateStyle: "long",
    timeStyle: "short",
  });
  return (
    <p>
      <strong>{t.expiresOn(date)}</strong> {t.expiryNote(formatNumber(limits.idleSeconds / SECONDS_PER_DAY))}{" "}
      {t.usage(formatBytes(storedBytes), formatBytes(limits.storedBytes), limits.tables)}
    </p>
  );
}
