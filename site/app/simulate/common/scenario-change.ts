import type { Scenario } from "../../../simulation/scenario.ts";
import type { ScenarioStepStrings } from "../../../strings/simulate-steps.ts";

/** Selects the name of an undo step from the strings of one language. */
export type SelectStepName = (t: ScenarioStepStrings) => string;

/** The props of a component that edits a scenario. */
export interface ScenarioProps {
  scenario: Scenario;
  onChange(scenario: Scenario, selectStepName: SelectStepName): void;
}
