import { signal } from "@preact/signals";
import type { Outcome } from "../../../jsbridge/client/index.ts";
import type { TourName } from "../../strings/tour-titles.ts";
import { defineSessionState } from "../session/session.ts";

/** What the latest step of a tour did. */
export interface StepResult {
  stepName: string;
  /** The outcome of the step's last request. Undefined if none ran. */
  outcome?: Outcome;
  /** Whether what happened is what the step's explanation says. */
  isExpected: boolean;
}

export interface Tour {
  name: TourName;
  stepNames: string[];
  /** The results of the steps that have run, in order. */
  results: StepResult[];
  /** Does nothing while a step is running. If it rejects, the same step can be run again. */
  runNextStep(): Promise<void>;
}

/** The tour that a session was pushed for. It is undefined in every other session. */
export const getTour = defineSessionState(() => signal<Tour>());
