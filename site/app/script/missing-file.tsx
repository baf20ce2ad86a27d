import { useRef } from "preact/hooks";
import type { ScriptError } from "../../../jsbridge/commands/index.ts";
import { formatBytes } from "../../strings/format.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/field.tsx";
import { showErrorToast, showToast } from "../../ui/toast.tsx";
import { useSubmit } from "../../ui/use-submit.ts";
import { describeFailure } from "../editor/messages.ts";
import { useDropTarget } from "../files/drop-target.ts";
import { defineDraft, useSession } from "../session/hooks.ts";
import type { Run } from "../session/results.ts";
import { runEditorText } from "../session/run.ts";
import { changeShellState, describeRejection } from "./change-shell-state.ts";
import { continueRun, isRunUndone } from "./continue-run.ts";

/** Twice the size of DynamoDB's largest request. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

const useContentsDraft = defineDraft<string>();

/** Asks for the file that ended `run` with `error`, stores it, and runs the commands that have not run. */
export function MissingFile({ run, error }: { run: Run; error: ScriptError }) {
  const session = useSession();
  const t = useStrings(scriptStrings);
  const name = run.checkpoint?.path ?? error.mistake.subject;
  const [contents, setContents, discardContents] = useContentsDraft(() => "", name);
  const fileInput = useRef<HTMLInputElement>(null);
  const canRunAgain = run.outcomes.length === 0 || isRunUndone(session, run);
  const canContinue = run.checkpoint !== undefined && !canRunAgain;

  async function storeFilesAndContinue(files: Record<string, string | Uint8Array>): Promise<void> {
    await continueRun(session, run, files, (cause) => {
      showToast(t.notStored(describeRejection(cause)), { tone: "warning" });
    });
    // If the file is invalid, the form asks for it again and keeps its text.
    if (session.results.lastRun.peek().checkpoint?.path !== name) discardContents();
  }

  async function storeFilesAndRun(files: Record<string, string | Uint8Array>): Promise<void> {
    if (canContinue) return storeFilesAndContinue(files);
    const rejection = await changeShellState(session, { files });
    if (rejection) showToast(canRunAgain ? t.notStored(rejection) : rejection, { tone: "warning" });
    else discardContents();
    if (canRunAgain && session.editor.text.peek() === run.text)
      await runEditorText(session, { files: rejection ? { ...run.unstoredFiles, ...files } : run.unstoredFiles });
    else if (!rejection) showToast(t.runAgain);
  }

  /** A single file stands for the missing one, whatever its name. Several keep their names, in its directory. */
  async function readFiles(files: File[]): Promise<void> {
    const largeFile = files.find(({ size }) => size > MAX_FILE_BYTES);
    if (largeFile) throw new Error(t.fileTooLarge(largeFile.name, formatBytes(MAX_FILE_BYTES)));
    const getPath = (file: File) => (files.length === 1 ? name : name.replace(/[^\\/]*$/, () => file.name));
    const entries = files.map(async (file) => [getPath(file), new Uint8Array(await file.arrayBuffer())] as const);
    if (entries.length > 0) await storeFilesAndRun(Object.fromEntries(await Promise.all(entries)));
  }

  const handleFiles = (files: Iterable<File>) => readFiles([...files]).catch(showErrorToast);
  useDropTarget({ label: t.dropAs(name), onDrop: handleFiles });
  const [handleSubmit] = useSubmit(() => storeFilesAndRun({ [name]: contents }).catch(showErrorToast));
  return (
    <form class="pane-note tone-warning run-offer stack" onSubmit={handleSubmit}>
      <p role="alert">
        <b>{t.needsFile(error.line, name)}</b> · {t.provideFile}
      </p>
      {error.mistake.code !== "missing-file" && <p role="alert">{describeFailure(error)}</p>}
      <TextField label={t.contentsOf(name)} hideLabel mono rows={4} value={contents} onChange={setContents} />
      <div class="row">
        <Button type="submit" variant="primary" disabled={contents === ""}>
          {canContinue ? t.saveAndContinue : canRunAgain ? t.saveAndRun : t.save}
        </Button>
        <Button onClick={() => fileInput.current?.click()}>{t.chooseFile}</Button>
        <input
          ref={fileInput}
          type="file"
          multiple
          hidden
          onChange={(event) => handleFiles(event.currentTarget.files ?? [])}
        />
      </div>
    </form>
  );
}
