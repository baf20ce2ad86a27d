import type { ComponentChildren } from "preact";
import { replaceRootPrompts } from "../../../jsbridge/commands/index.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { useSession } from "../session/hooks.ts";
import type { Run } from "../session/results.ts";

/**
 * If `run` sent nothing and its commands follow `#`, offers to make those prompts. That only edits the text, because the
 * commands may really be commented out. The offer replaces `children`, since an error would be about the pasted output.
 */
export function RootPromptOffer({ run, children }: { run: Run; children: ComponentChildren }) {
  const { editor } = useSession();
  const t = useStrings(scriptStrings);
  const isCandidate = run.outcomes.length === 0 && !run.javascript && run.text === editor.text.value;
  const fixedText = isCandidate && replaceRootPrompts(editor.text.value);
  if (!fixedText) return <>{children}</>;
  return (
    <div class="pane-note run-offer stack tone-warning">
      <p role="alert">
        <b>{t.commentedCommands}</b> {t.mayBeRootPrompt}
      </p>
      <div class="row">
        <Button small onClick={() => editor.setRequest({ mode: "cli", text: fixedText })}>
          {t.replaceRootPrompts}
        </Button>
      </div>
    </div>
  );
}
