import { useMemo, useState } from "preact/hooks";
import { isCredentialName } from "../../../jsbridge/commands/index.ts";
import { findArgumentNames, findEntryPoint, findVariableNames } from "../../../jsbridge/script/index.ts";
import { truncateText } from "../../../jsbridge/values/index.ts";
import { scriptStrings } from "../../strings/script.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { TextField } from "../../ui/field.tsx";
import { useSession } from "../session/hooks.ts";
import { getShellState } from "../session/shell-state.ts";
import { type ShellEntry, ShellEntryDialog } from "./shell-entry-dialog.tsx";
import "./script.css";

const MAX_EVENT_ROWS = 5;
const MAX_SHOWN_VALUE_LENGTH = 30;
const MAX_SHOWN_VARIABLES = 20;

/** Edits the argument of the `main` or Lambda handler that a run would invoke. */
function EventField({ entryPoint }: { entryPoint: string }) {
  const { editor } = useSession();
  const t = useStrings(scriptStrings);
  return (
    <TextField
      label={t.event(entryPoint)}
      mono
      rows={editor.event.value.split("\n", MAX_EVENT_ROWS).length}
      placeholder="{}"
      value={editor.event.value}
      onChange={(event) => {
        editor.event.value = event;
      }}
    />
  );
}

/** Edits `process.argv`. `names` are the script's names for the arguments. */
function ArgumentsField({ names }: { names: string[] }) {
  const { editor } = useSession();
  const t = useStrings(scriptStrings);
  return (
    <TextField
      label={t.arguments(names.map((name) => name || "…").join(", "))}
      mono
      placeholder={t.argumentsExample}
      value={editor.args.value}
      onChange={(args) => {
        editor.args.value = args;
      }}
    />
  );
}

/** Shows the shell variables `names`, which are `process.env`, and opens the dialog that edits one. */
function VariableButtons({ names }: { names: string[] }) {
  const t = useStrings(scriptStrings);
  const values = new Map(Object.entries(getShellState(useSession()).value.variables));
  const [editedEntry, setEditedEntry] = useState<ShellEntry>();
  return (
    <div class="script-inputs">
      <fieldset class="row script-variables" aria-label={t.environment}>
        <span class="script-variables-label" aria-hidden="true">
          {t.environment}
        </span>
        {names.slice(0, MAX_SHOWN_VARIABLES).map((name) => {
          const value = values.get(name);
          return (
            <Button key={name} small onClick={() => setEditedEntry({ kind: "variables", name, value: value ?? "" })}>
              <span class="truncate">
                {value === undefined ? t.notSet(name) : `${name}=${truncateText(value, MAX_SHOWN_VALUE_LENGTH)}`}
              </span>
            </Button>
          );
        })}
      </fieldset>
      {editedEntry && <ShellEntryDialog entry={editedEntry} onClose={() => setEditedEntry(undefined)} />}
    </div>
  );
}

/** Edits the event, the arguments and the environment of the editor's script. Each is hidden unless the script reads it. */
export function ScriptInputs({ onRun }: { onRun: () => void }) {
  const text = useSession().editor.text.value;
  const { entryPoint, argumentNames, variableNames } = useMemo(
    () => ({
      entryPoint: findEntryPoint(text),
      argumentNames: findArgumentNames(text),
      // A script needs no credentials, and they could not be stored.
      variableNames: findVariableNames(text).filter((name) => !isCredentialName(name)),
    }),
    [text],
  );
  return (
    <>
      {(entryPoint || argumentNames) && (
        // biome-ignore lint/a11y/noStaticElementInteractions: it handles the shortcut of the fields that it contains
        <div
          class="script-inputs"
          onKeyDown={(event) => {
            if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onRun();
          }}
        >
          {entryPoint && <EventField entryPoint={entryPoint} />}
          {argumentNames && <ArgumentsField names={argumentNames} />}
        </div>
      )}
      {variableNames.length > 0 && <VariableButtons names={variableNames} />}
    </>
  );
}
