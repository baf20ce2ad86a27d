import type { Outcome } from "../../../jsbridge/client/index.ts";
import { formatUnits } from "../../strings/format.ts";
import { resultStrings } from "../../strings/results.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Select } from "../../ui/field.tsx";
import { Icon } from "../../ui/icon.tsx";
import { formatOutcomeTitle } from "../common/outcome-title.ts";
import { findPartialFailures } from "./summaries.tsx";

/** The outcomes of one script's commands. */
export interface Commands {
  outcomes: Outcome[];
  /** The index of the outcome that the panes show. */
  shown: number;
  /** Omitted in non-interactive output, such as pre-rendered HTML. */
  onShow?: (index: number) => void;
}

/** The maximum number of commands listed before and after the current one. */
const MAX_OPTIONS_PER_SIDE = 100;

/** Lets the user select one of several commands, and reports the first failure among the others. */
export function CommandBar({ outcomes, shown, onShow }: Commands) {
  const t = useStrings(resultStrings);
  if (outcomes.length < 2) return null;
  const errorMessages = outcomes.map((outcome) => {
    if (outcome.error) return `${outcome.error.name}: ${outcome.error.message}`;
    const { unprocessed, failures } = findPartialFailures(outcome);
    return unprocessed > 0 ? t.unprocessed(unprocessed) : failures[0];
  });
  const failedIndexes = [...errorMessages.keys()].filter((index) => errorMessages[index] && index !== shown);
  const [firstFailedIndex] = failedIndexes;
  const options = [...outcomes.entries()]
    .slice(Math.max(0, shown - MAX_OPTIONS_PER_SIDE), shown + MAX_OPTIONS_PER_SIDE)
    .map(([index, outcome]) => ({
      value: String(index),
      label: `${index + 1}. ${formatOutcomeTitle(outcome)} · ${errorMessages[index] ? t.failed : formatUnits(outcome.trace)}`,
    }));
  const renderStepButton = (targetIndex: number, label: string, icon: "left" | "right") => (
    <Button
      small
      variant="quiet"
      aria-label={label}
      disabled={!outcomes[targetIndex]}
      onClick={() => onShow?.(targetIndex)}
    >
      <Icon name={icon} />
    </Button>
  );
  return (
    <>
      <div class="pane-note commands row">
        {t.commandPosition(shown + 1, outcomes.length)}
        {onShow && (
          <>
            {renderStepButton(shown - 1, t.previousCommand, "left")}
            <Select
              label={t.command}
              hideLabel
              value={String(shown)}
              options={options}
              onChange={(index) => onShow(Number(index))}
            />
            {renderStepButton(shown + 1, t.nextCommand, "right")}
          </>
        )}
      </div>
      {firstFailedIndex !== undefined && (
        <div class="pane-note tone-danger row" role="alert">
          <span class="truncate" title={errorMessages[firstFailedIndex]}>
            <b>{t.commandFailed(firstFailedIndex + 1, failedIndexes.length - 1)}</b> {errorMessages[firstFailedIndex]}
          </span>
          {onShow && (
            <Button small onClick={() => onShow(firstFailedIndex)}>
              {t.show}
            </Button>
          )}
        </div>
      )}
    </>
  );
}
