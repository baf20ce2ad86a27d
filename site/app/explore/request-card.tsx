import { useEffect, useState } from "preact/hooks";
import { detectLanguage, highlight } from "../../../jsbridge/commands/index.ts";
import { EDITOR_MODES } from "../../../jsbridge/files/index.ts";
import { exploreStrings } from "../../strings/explore.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { lazy } from "../../ui/lazy.tsx";
import { Segmented } from "../../ui/segmented.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { CopyAsCode } from "../editor/copy-as-code.tsx";
import { handleRunPress } from "../script/run-editor.ts";
import type { EditorMode } from "../session/editor.ts";
import { useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";
import { EngineSettings } from "./engine-settings.tsx";

const PLACEHOLDER_LENGTH = 2000;

/** A read-only, highlighted copy of the request, shown until the editor's chunk has loaded. */
function EditorPlaceholder() {
  const session = useSession();
  return (
    <pre class="editor-placeholder">
      {highlight(session.editor.text.value.slice(0, PLACEHOLDER_LENGTH)).map(({ text, kind }, index) => (
        <span key={index} class={kind && `token-${kind}`}>
          {text}
        </span>
      ))}
    </pre>
  );
}

const RequestEditor = lazy<{ onRun: () => void }>(
  async () => (await import("../editor/request-editor.tsx")).RequestEditor,
  EditorPlaceholder,
);
const ScriptInputs = lazy(async () => (await import("../script/script-inputs.tsx")).ScriptInputs);
const RequestForm = lazy(async () => (await import("../form/request-form.tsx")).RequestForm);

/** The width at which explore.css stacks the panes in one column. */
const SINGLE_COLUMN_QUERY = "(width <= 860px)";

/** Runs the request, and scrolls to its result if the panes are in one column. */
async function runAndShowResult(session: Session): Promise<void> {
  // In Form mode, the editor's text is current only after a round trip to the engine.
  if (session.editor.mode.peek() === "form")
    await (await import("../form/state.ts")).getFormState(session).waitForSync();
  await handleRunPress(session);
  if (!matchMedia(SINGLE_COLUMN_QUERY).matches) return;
  await session.results.waitUntilIdle();
  // The pane has its new height by the next frame.
  requestAnimationFrame(() => document.querySelector(".results-pane")?.scrollIntoView({ block: "nearest" }));
}

function selectMode(session: Session, next: EditorMode): void {
  import("../editor/modes.ts").then(({ switchMode }) => switchMode(session, next)).catch(showErrorToast);
}

/** The Stop button appears only after this delay, so that it does not flash during short runs. */
const STOP_BUTTON_DELAY_MS = 400;

function StopButton() {
  const session = useSession();
  const t = useStrings(exploreStrings);
  const controller = session.results.runController.value;
  const [slowController, setSlowController] = useState<AbortController>();
  useEffect(() => {
    const timer = setTimeout(() => setSlowController(controller), STOP_BUTTON_DELAY_MS);
    return () => clearTimeout(timer);
  }, [controller]);
  return controller && controller === slowController ? (
    <Button onClick={() => controller.abort()}>{t.stop}</Button>
  ) : null;
}

/** Form mode has no editor to paste into, so this opens JavaScript that is pasted outside a field or a dialog. */
function useJavaScriptPasteInForm(): void {
  const { editor } = useSession();
  useEffect(() => {
    function handlePaste({ target, clipboardData }: ClipboardEvent) {
      if (editor.mode.peek() !== "form" || (target as Element).closest?.("input, textarea, dialog")) return;
      const text = clipboardData?.getData("text/plain") ?? "";
      if (detectLanguage(text) === "javascript") editor.setRequest({ mode: "javascript", text });
    }
    addEventListener("paste", handlePaste);
    return () => removeEventListener("paste", handlePaste);
  }, [editor]);
}

export function RequestCard() {
  const session = useSession();
  useJavaScriptPasteInForm();
  const t = useStrings(exploreStrings);
  const options = EDITOR_MODES.map((value) => ({ value, label: t.mode[value] }));
  return (
    <section class="card request-card" aria-label={t.editor}>
      <div class="card-head">
        <Segmented
          label={t.modes}
          options={options}
          value={session.editor.mode.value}
          onChange={(next) => selectMode(session, next)}
        />
        <div class="card-actions row">
          <EngineSettings />
          <CopyAsCode endpoint={session.connection.value?.endpoint} />
          <StopButton />
          <Button
            variant="primary"
            aria-keyshortcuts="Control+Enter Meta+Enter"
            onClick={() => void runAndShowResult(session)}
          >
            {t.run}
            <span class="run-shortcut" aria-hidden="true" />
          </Button>
        </div>
      </div>
      {session.editor.mode.value === "form" ? (
        <RequestForm onRun={() => runAndShowResult(session)} />
      ) : (
        <RequestEditor onRun={() => runAndShowResult(session)} />
      )}
      {session.editor.mode.value === "javascript" && <ScriptInputs onRun={() => runAndShowResult(session)} />}
    </section>
  );
}
