import { useLayoutEffect, useRef } from "preact/hooks";
import { tourTitles } from "../../strings/tour-titles.ts";
import { type StepStrings, tourStrings } from "../../strings/tours.ts";
import { useStrings } from "../../strings/use-strings.ts";
import { Button } from "../../ui/button.tsx";
import { Icon } from "../../ui/icon.tsx";
import { showErrorToast } from "../../ui/toast.tsx";
import { leaveTour, startTour } from "./start-tour.ts";
import type { StepResult, Tour } from "./tour.ts";

/** Says what a step did, when that is not what its explanation describes. */
function describeUnexpected({ outcome }: StepResult, t: typeof tourStrings.en): string {
  if (!outcome) return t.unexpected(t.nothingRan);
  return t.unexpected(outcome.error ? t.failed(outcome.operation, outcome.error.name) : t.succeeded(outcome.operation));
}

/** Explains the result of the previous tour step, and has the button that runs the next one. */
export function TourGuide({ tour: { name, stepNames, results, runNextStep } }: { tour: Tour }) {
  const t = useStrings(tourStrings);
  const title = useStrings(tourTitles).tours[name];
  const stepStrings: Record<string, StepStrings> = t.steps[name];
  const result = results.at(-1);
  const nextStep = stepStrings[stepNames[results.length] ?? ""];
  const nextButton = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => nextButton.current?.focus(), []);
  return (
    <section class="tour row" aria-label={title}>
      <p class="tour-text" aria-live="polite">
        <b>{title}</b> <span class="muted">{t.progress(results.length, stepNames.length)}</span>
        <br />
        {result && (result.isExpected ? stepStrings[result.stepName]?.explanation : describeUnexpected(result, t))}
      </p>
      {result?.isExpected === false && <Button onClick={() => startTour(name)}>{t.restart}</Button>}
      {nextStep && (
        <Button variant="quiet" onClick={leaveTour}>
          {t.leave}
        </Button>
      )}
      <Button
        ref={nextButton}
        variant="primary"
        onClick={nextStep ? () => runNextStep().catch(showErrorToast) : leaveTour}
      >
        {nextStep ? (nextStep.action ?? t.start) : t.finish}
        <Icon name="right" />
      </Button>
    </section>
  );
}
