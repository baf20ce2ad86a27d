/** Predicates on what a tour step did. A step's explanation is shown only if its predicate holds. */
import type { Outcome } from "../../../jsbridge/client/index.ts";
import type { Layout, Status, ThrottleCause } from "../../../jsbridge/contract/index.ts";

/** The outcome of a step's last request, with all of its outcomes and the state of the database afterwards. */
export type Observation = Outcome & { outcomes: Outcome[]; status: Status; layout: Layout };
export type Expectation = (observation: Observation) => boolean;

export function hasSucceeded({ outcomes }: Observation): boolean {
  return outcomes.every(({ error }) => !error);
}

/** Whether the last request of the step failed, and no earlier one did. */
export function hasOnlyLastFailed({ outcomes, error }: Observation): boolean {
  return error !== undefined && outcomes.slice(0, -1).every((outcome) => !outcome.error);
}

export function isThrottled(observation: Observation, cause: ThrottleCause): boolean {
  return hasOnlyLastFailed(observation) && observation.trace.throttles.some((throttle) => throttle.cause === cause);
}

export function hasReturned(observation: Observation, itemCount: number): boolean {
  return hasSucceeded(observation) && observation.trace.returned.length === itemCount;
}

export function listSplits({ outcomes }: Observation) {
  return outcomes.flatMap(({ trace }) => trace.splits);
}
