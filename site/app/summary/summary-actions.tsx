import { useState } from "preact/hooks";
import { type DatabaseScope, fetchReportText } from "../../../jsbridge/client/index.ts";
import { summaryStrings } from "../../strings/summary.ts";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { downloadFile } from "../../ui/download.ts";
import { Menu } from "../../ui/menu.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { useSession } from "../session/hooks.ts";
import { attachEndpoint } from "../workspaces/lifecycle.ts";
import { getSummary } from "./summary.ts";

const FILES = {
  json: { name: "dynascope-report.json", type: "application/json" },
  markdown: { name: "dynascope-report.md", type: "text/markdown" },
};

async function downloadReport(endpoint: string, format: keyof typeof FILES): Promise<void> {
  downloadFile(FILES[format].name, await fetchReportText(endpoint, format), FILES[format].type);
}

export function DownloadMenu({ endpoint }: { endpoint: string }) {
  const t = useStrings(summaryStrings);
  const items = (["json", "markdown"] as const).map((format) => ({
    ...t.format[format],
    onSelect: () => downloadReport(endpoint, format).catch(showErrorToast),
  }));
  return <Menu small label={t.download} items={items} />;
}

/** Asks before it resets the report, because the server's `--report` file and other pages lose it too. */
export function ResetButton({ endpoint }: { endpoint: string }) {
  const summary = getSummary(useSession());
  const t = useStrings(summaryStrings);
  const { cancel } = useStrings(uiStrings);
  const [isAsking, setIsAsking] = useState(false);
  const closeDialog = () => setIsAsking(false);
  const footer = (
    <>
      <Button onClick={closeDialog}>{cancel}</Button>
      <Button variant="danger" onClick={() => summary.reset(endpoint).catch(showErrorToast).finally(closeDialog)}>
        {t.reset}
      </Button>
    </>
  );
  return (
    <>
      <Button small onClick={() => setIsAsking(true)}>
        {t.reset}
      </Button>
      {isAsking && (
        <Dialog title={t.resetTitle} footer={footer} onClose={closeDialog}>
          <p>{t.resetEffect}</p>
        </Dialog>
      )}
    </>
  );
}

/** Selects which database of `serve --isolate` the page is attached to. */
export function DatabaseMenu({ endpoint, databases }: { endpoint: string; databases: DatabaseScope[] }) {
  const t = useStrings(summaryStrings);
  const { pathname, searchParams } = new URL(endpoint);
  const items = [
    {
      label: t.unsignedDatabase,
      current: !searchParams.has("accessKeyId"),
      onSelect: () => attachEndpoint(pathname),
    },
    ...databases.map(({ accessKeyId, region }) => ({
      label: `${accessKeyId} · ${region}`,
      current: searchParams.get("accessKeyId") === accessKeyId && searchParams.get("region") === region,
      onSelect: () => attachEndpoint(`${pathname}?${new URLSearchParams({ accessKeyId, region })}`),
    })),
  ];
  return <Menu small label={t.database(items.find(({ current }) => current)?.label ?? "")} items={items} />;
}
