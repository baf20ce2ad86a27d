import { useState } from "preact/hooks";
import type { ExportResult } from "../../../jsbridge/files/index.ts";
import { exportStrings } from "../../strings/files.ts";
import { formatBytes } from "../../strings/format.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { downloadFile } from "../../ui/download.ts";
import { Select } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { ProgressBar } from "../../ui/progress.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useJob } from "../../ui/use-job.ts";
import { useSession } from "../session/hooks.ts";
import { type Exporter, listExporters } from "./exporters.ts";
import { describeFailure, NoteList } from "./notes.tsx";
import "./files.css";

/** If the exported tables are at most this large, the file is generated immediately for the preview. */
const MAX_PREVIEW_SOURCE_BYTES = 2 ** 20;
const MAX_PREVIEW_TEXT_BYTES = 20_000;

function ExporterList({ selected, onSelect }: { selected: Exporter; onSelect: (exporter: Exporter) => void }) {
  const session = useSession();
  const t = useStrings(exportStrings);
  return (
    <div class="export-formats">
      {Object.entries(t.group).map(([group, title]) => (
        <fieldset key={group}>
          <legend>{title}</legend>
          {listExporters(session)
            .filter((exporter) => exporter.group === group)
            .map((exporter) => (
              <label key={exporter.id}>
                <input
                  type="radio"
                  name="export-format"
                  checked={exporter === selected}
                  onChange={() => onSelect(exporter)}
                />
                {t.format[exporter.id][0]}
              </label>
            ))}
        </fieldset>
      ))}
    </div>
  );
}

const isImage = ({ blob }: ExportResult) => blob.type.startsWith("image/");

function readAsDataUrl(blob: Blob): Promise<string> {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.readAsDataURL(blob);
  });
}

function FilePreview({ file }: { file: ExportResult }) {
  const t = useStrings(exportStrings);
  const { value: text } = useAsync(
    () => (isImage(file) ? readAsDataUrl(file.blob) : file.blob.slice(0, MAX_PREVIEW_TEXT_BYTES).text()),
    [file],
  );
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it */}
      <section class="export-preview" aria-label={t.preview} tabIndex={0}>
        {isImage(file) ? <img src={text} alt={file.name} /> : <pre class="mono">{text}</pre>}
      </section>
      <p class="field-note">
        {file.name} · {formatBytes(file.blob.size)}{" "}
        {file.blob.size > MAX_PREVIEW_TEXT_BYTES && !isImage(file) && `· ${t.previewTruncated}`}
      </p>
      <NoteList title={t.omitted} notes={file.skipped} />
    </>
  );
}

export function ExportDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const t = useStrings(exportStrings);
  const [exporter, setExporter] = useState(listExporters(session)[0] as Exporter);
  const [selectedTable, setSelectedTable] = useState("");
  const table = {
    one: selectedTable || session.currentTable.value?.name,
    any: selectedTable || undefined,
    all: undefined,
  }[exporter.scope];
  const exportedTables = session.tables.value.filter(({ name }) => table === undefined || name === table);
  const isLarge =
    exporter.readsItems && exportedTables.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_PREVIEW_SOURCE_BYTES;
  const exportKey = `${exporter.id} ${table} ${session.revision.value}`;
  const [downloaded, setDownloaded] = useState<{ exportKey: string; file: ExportResult }>();
  const preview = useAsync(
    async (signal) =>
      isLarge ? undefined : { exportKey, file: await exporter.createFile(session, table, { signal }) },
    [exportKey],
  );
  const file = [preview.value, downloaded].find((result) => result?.exportKey === exportKey)?.file;
  const job = useJob();
  const failure = job.error ?? preview.error;

  const startDownload = () =>
    job.start(async (options) => {
      const result = file ?? (await exporter.createFile(session, table, options));
      setDownloaded({ exportKey, file: result });
      downloadFile(result.name, result.blob);
    });
  const footer = job.progress ? (
    <ProgressBar label={t.exporting} {...job.progress} onCancel={job.cancel} />
  ) : (
    <>
      {!isLarge && exporter.id !== "png" && (
        <CopyButton disabled={!file} text={async () => (await file?.blob.text()) ?? ""} />
      )}
      <Button variant="primary" disabled={preview.error !== undefined} onClick={startDownload}>
        {t.download}
      </Button>
    </>
  );
  const options = session.tables.value.map(({ name }) => ({ value: name, label: name }));
  return (
    <Dialog title={t.title} onClose={onClose} footer={footer} wide>
      <div class="export file-dialog" inert={job.progress !== undefined && !file}>
        <ExporterList
          selected={exporter}
          onSelect={(next) => {
            job.clearError();
            setExporter(next);
          }}
        />
        <div class="export-detail">
          <p>{t.format[exporter.id][1]}</p>
          {exporter.scope !== "all" && options.length > 1 && (
            <Select
              label={t.table}
              value={table ?? ""}
              onChange={setSelectedTable}
              options={exporter.scope === "any" ? [{ value: "", label: t.allTables }, ...options] : options}
            />
          )}
          {failure !== undefined && (
            <Notice tone="danger" title={t.failed}>
              {describeFailure(failure)}
            </Notice>
          )}
          {file && <FilePreview key={exportKey} file={file} />}
          {isLarge && !file && (
            <p class="export-preview empty">
              {t.large(exportedTables.reduce((sum, { itemCount }) => sum + itemCount, 0))}
            </p>
          )}
        </div>
      </div>
    </Dialog>
  );
}
