import "./patterns.css";
import { useId, useMemo, useState } from "preact/hooks";
import { getErrorMessage } from "../../../jsbridge/client/index.ts";
import type { Pattern, PatternFailureCode, PatternResult, PatternStep } from "../../../jsbridge/contract/index.ts";
import {
  describeAccess,
  getParameterNames,
  MAX_EXPECTED_ITEMS,
  MAX_PRODUCTION_ITEMS,
  withSteps,
} from "../../../jsbridge/design/index.ts";
import { MAX_PER_SECOND } from "../../simulation/limits.ts";
import { formatUnits } from "../../strings/format.ts";
import { patternFormStrings } from "../../strings/pattern-form.ts";
import { uiStrings } from "../../strings/ui.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Checkbox, NumberField, TextField } from "../../ui/field.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useAsync } from "../../ui/use-async.ts";
import { useDebounced } from "../../ui/use-debounced.ts";
import { useSubmit } from "../../ui/use-submit.ts";
import { useSession } from "../session/hooks.ts";
import type { Session } from "../session/session.ts";
import { FailureList } from "./failure-list.tsx";
import { createPatternFromCall, findEditorCall } from "./request-text.ts";
import { getPatternState, savePattern } from "./state.ts";
import { buildSteps, createStepDrafts } from "./step-drafts.ts";
import { StepFields } from "./step-fields.tsx";

const MAX_BUDGET_UNITS = 1_000_000_000;

const EMPTY_PATTERN: Pattern = { name: "", operation: "", request: {}, parameters: {}, perSecond: 1 };

/** Saves the last request in the editor as a pattern. If the editor's text does not parse, it is shown for correction. */
export function SaveRequestDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const [text] = useState(session.editor.text.peek());
  const { value: initial, loading } = useAsync(() => {
    const call = findEditorCall(session);
    return call && createPatternFromCall(session, call);
  }, [text]);
  if (loading) return null;
  return (
    <PatternDialog initial={initial ?? EMPTY_PATTERN} initialText={initial ? undefined : text} onClose={onClose} />
  );
}

/** Returns `pattern` with `steps` and exactly the parameters that they use. A new parameter has no value. */
function applySteps(pattern: Pattern, steps: PatternStep[]): Pattern {
  const edited = withSteps(pattern, steps);
  const currentValues = new Map(Object.entries(pattern.parameters));
  const parameters = getParameterNames(edited).map((name) => [name, currentValues.get(name) ?? ""]);
  return { ...edited, parameters: Object.fromEntries(parameters) };
}

async function dryRunPattern(session: Session, pattern: Pattern, signal?: AbortSignal) {
  return (await session.waitForDatabase()).runTask("tryPattern", pattern, { signal });
}

interface PatternDialogProps {
  /** The pattern to edit. An empty name marks a new pattern. */
  initial: Pattern;
  initialText?: string;
  /** The initial name of a new pattern. */
  suggestedName?: string;
  /** Says where the pattern comes from. */
  note?: string;
  onClose: () => void;
}

export function PatternDialog({
  initial,
  initialText,
  suggestedName = initial.name,
  note,
  onClose,
}: PatternDialogProps) {
  const session = useSession();
  const t = useStrings(patternFormStrings);
  const ui = useStrings(uiStrings);
  const { patterns } = getPatternState(session);
  const formId = useId();
  const [draft, setDraft] = useState({ ...initial, name: suggestedName });
  const [stepDrafts, setStepDrafts] = useState(() => createStepDrafts(initial, initialText));
  /** If set, saving the pattern records the items that it returns as `expected`. */
  const [recording, setRecording] = useState(false);
  const [errorMessage, setErrorMessage] = useState<string>();
  const pattern = useMemo(() => {
    const steps = buildSteps(stepDrafts);
    return steps && applySteps(draft, steps);
  }, [draft, stepDrafts]);
  const debouncedPattern = useDebounced(pattern);
  const report = useAsync(
    (signal) => debouncedPattern && dryRunPattern(session, debouncedPattern, signal),
    [debouncedPattern],
  ).value;
  const result = pattern && report?.result;

  const updateDraft = (changes: Partial<Pattern>) => setDraft((previous) => ({ ...previous, ...changes }));
  const name = draft.name.trim();
  const nameTaken = name !== initial.name && patterns.value.some((other) => other.name === name);
  const hasExpectation = recording || draft.expected !== undefined;

  /** Discards `expected` and, if `enabled`, records it anew on save. For a Query, `ordered` is on by default. */
  function setExpectation(enabled: boolean) {
    if (enabled && report?.answer?.length === 0) return expectEmptyAnswer();
    setRecording(enabled);
    updateDraft({
      expected: undefined,
      ordered: (enabled && (hasExpectation ? draft.ordered : result?.method === "query")) || undefined,
    });
  }

  function expectEmptyAnswer() {
    setRecording(false);
    updateDraft({ expected: [], ordered: undefined });
  }

  const [handleSubmit] = useSubmit(async () => {
    if (!pattern) return;
    try {
      const expected = recording ? (await dryRunPattern(session, pattern)).answer : pattern.expected;
      if (recording && !expected) return setErrorMessage(t.noAnswer(MAX_EXPECTED_ITEMS));
      await savePattern(session, { ...pattern, name, expected }, initial.name || name);
      onClose();
    } catch (error) {
      setErrorMessage(getErrorMessage(error));
    }
  });

  const footer = (
    <>
      <Button onClick={onClose}>{ui.cancel}</Button>
      <Button type="submit" form={formId} variant="primary" disabled={!pattern || !name || nameTaken}>
        {t.save}
      </Button>
    </>
  );
  return (
    <Dialog title={initial.name ? t.editTitle : t.newTitle} footer={footer} wide onClose={onClose}>
      {note && <p class="muted">{note}</p>}
      <form id={formId} class="pattern-form" onSubmit={handleSubmit}>
        <div class="stack">
          <TextField
            label={t.name}
            placeholder={t.nameExample}
            autofocus
            value={draft.name}
            error={nameTaken ? t.nameTaken : undefined}
            onChange={(name) => updateDraft({ name })}
          />
          <StepFields drafts={stepDrafts} onChange={setStepDrafts} />
          {pattern && Object.keys(pattern.parameters).length > 0 && (
            <fieldset class="pattern-parameters">
              <legend>{t.parameters}</legend>
              {Object.entries(pattern.parameters).map(([parameter, value]) => (
                <TextField
                  key={parameter}
                  label={`{${parameter}}`}
                  mono
                  value={value}
                  onChange={(next) => updateDraft({ parameters: { ...draft.parameters, [parameter]: next } })}
                />
              ))}
            </fieldset>
          )}
        </div>
        <div class="stack">
          <NumberField
            label={t.rate}
            hint={t.rateHint}
            min={0}
            max={MAX_PER_SECOND}
            step="any"
            value={draft.perSecond}
            onChange={(perSecond) => updateDraft({ perSecond })}
          />
          {(result?.method === "query" || draft.productionItems !== undefined) && (
            <NumberField
              label={t.productionItems}
              hint={t.productionItemsHint}
              min={0}
              max={MAX_PRODUCTION_ITEMS}
              zeroPlaceholder={t.asMeasured}
              value={draft.productionItems ?? 0}
              onChange={(count) => updateDraft({ productionItems: count || undefined })}
            />
          )}
          {initial.setup && (
            <Checkbox
              label={t.setup}
              hint={t.setupHint(initial.setup.length)}
              value={draft.setup !== undefined}
              onChange={(enabled) => updateDraft({ setup: enabled ? initial.setup : undefined })}
            />
          )}
          <RequirementFields pattern={draft} result={result} onChange={updateDraft} />
          <Checkbox
            label={t.expect}
            hint={draft.expected ? t.expecting(draft.expected.length) : t.expectHint}
            value={hasExpectation}
            onChange={setExpectation}
          />
          {hasExpectation && (
            <div class="pattern-option">
              <Checkbox
                label={t.ordered}
                value={draft.ordered === true}
                onChange={(enabled) => updateDraft({ ordered: enabled || undefined })}
              />
            </div>
          )}
        </div>
      </form>
      <div class="pattern-trial" role="status">
        {result && (
          <DryRunNotice
            result={result}
            onAccept={() => setExpectation(true)}
            onExpectEmpty={report?.answer && result.steps.at(-1)?.itemsReturned === 0 ? expectEmptyAnswer : undefined}
          />
        )}
      </div>
      {errorMessage && <Notice tone="danger">{errorMessage}</Notice>}
    </Dialog>
  );
}

/** The fields for `allowScan` and `budget`. A new budget starts at the units that `result` consumed. */
function RequirementFields(props: {
  pattern: Pattern;
  result?: PatternResult;
  onChange: (changes: Partial<Pattern>) => void;
}) {
  const t = useStrings(patternFormStrings);
  const { pattern, result, onChange } = props;
  const units = result ? result.readUnits + result.writeUnits : 1;
  return (
    <>
      <Checkbox
        label={t.allowScan}
        hint={t.allowScanHint}
        value={pattern.allowScan === true}
        onChange={(enabled) => onChange({ allowScan: enabled || undefined })}
      />
      <Checkbox
        label={t.setBudget}
        value={pattern.budget !== undefined}
        onChange={(enabled) => onChange({ budget: enabled ? units : undefined })}
      />
      {pattern.budget !== undefined && (
        <NumberField
          class="pattern-option"
          label={t.budget}
          min={0}
          max={MAX_BUDGET_UNITS}
          step="any"
          value={pattern.budget}
          onChange={(budget) => onChange({ budget })}
        />
      )}
    </>
  );
}

interface DryRunNoticeProps {
  result: PatternResult;
  /** Makes the current answer the expected one. */
  onAccept: () => void;
  /** Declares that the answer is empty. It is absent if the answer is not. */
  onExpectEmpty?: () => void;
}

/** Shows the result of running the draft on a copy. */
function DryRunNotice({ result, onAccept, onExpectEmpty }: DryRunNoticeProps) {
  const t = useStrings(patternFormStrings);
  const { faults, method, itemsRead, itemsReturned } = result;
  const summaryParts = [describeAccess(result), formatUnits(result)];
  if (method !== "write" && method !== "none") summaryParts.push(t.counts(itemsRead, itemsReturned));
  const hasFailure = (code: PatternFailureCode) => faults.some((failure) => failure.code === code);
  const acceptButton = hasFailure("answer") ? (
    <Button small onClick={onAccept}>
      {t.acceptAnswer}
    </Button>
  ) : (
    hasFailure("empty") &&
    onExpectEmpty && (
      <Button small onClick={onExpectEmpty}>
        {t.expectEmpty}
      </Button>
    )
  );
  return (
    <Notice tone={faults.length > 0 ? "warning" : "success"} title={summaryParts.join(" · ")} actions={acceptButton}>
      {faults.length > 0 ? <FailureList failures={faults} /> : t.dryRunPassed}
    </Notice>
  );
}
