/** The steps of a pattern. The first is stored in the pattern itself, and the others in its `nextSteps`. */

import type { LoadStep, Pattern, PatternStep } from "../contract/index.ts";

/** The engine's limits on the steps of a pattern, the shards of a step and the requests of a setup. */
export const MAX_STEPS = 10;
export const MAX_SHARDS = 1000;
export const MAX_SETUP_REQUESTS = 100;

/** The engine's limit on a pattern's `productionItems`. */
export const MAX_PRODUCTION_ITEMS = 1e13;

/** The members of a pattern or a load that hold its requests. */
export type PatternSteps = Pick<Pattern, "operation" | "request" | "shards" | "nextSteps" | "setup">;

export function listSteps({ operation, request, shards, nextSteps = [] }: PatternSteps): PatternStep[] {
  return [{ operation, request, shards }, ...nextSteps];
}

/** Returns `pattern` with `steps`, which must not be empty. */
export function withSteps(pattern: Pattern, [first, ...nextSteps]: PatternStep[]): Pattern {
  const { operation, request, shards } = first as PatternStep;
  return { ...pattern, operation, request, shards, nextSteps: nextSteps.length > 0 ? nextSteps : undefined };
}

/** Returns `load` with each request as JSON text, as the engine's workloads take them. */
export function serializeRequests<Load extends PatternSteps>({ request, nextSteps, setup, ...load }: Load) {
  const serializeStep = (step: PatternStep): LoadStep => ({ ...step, request: JSON.stringify(step.request) });
  return {
    ...load,
    request: JSON.stringify(request),
    nextSteps: nextSteps?.map(serializeStep),
    setup: setup?.map(serializeStep),
  };
}
