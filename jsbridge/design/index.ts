/** Entities, access patterns and the design review. See docs/design.md. */

export { checkPatterns, MAX_EXPECTED_ITEMS } from "./check.ts";
export type { CollectionView } from "./collections.ts";
export {
  describeAccess,
  describePatternFailure,
  describeSource,
  describeStep,
  describeUnits,
  listConditions,
} from "./describe.ts";
export {
  createDesignStep,
  createEmptyDesign,
  readDesign,
  renamePatternInScenarios,
  renameTableInDesign,
  WORKSPACE_SCENARIO,
} from "./document.ts";
export { countEntities } from "./entities.ts";
export { escapeMarkdown, formatCodeBlock } from "./markdown.ts";
export { parameterizeForTables } from "./parameterize.ts";
export {
  exceedsParameterLimit,
  fillPatterns,
  getParameterNames,
  MAX_PARAMETER_CHARACTERS,
  replaceStepCall,
} from "./parameters.ts";
export {
  buildCallSignature,
  createPatternFromGroup,
  findUnsupportedReason,
  getExampleCall,
  listGroupTables,
  OVERFLOW_OPERATION,
} from "./recorded-pattern.ts";
export { buildDesignReview } from "./review.ts";
export { englishReviewStrings } from "./review-strings.ts";
export {
  listSteps,
  MAX_PRODUCTION_ITEMS,
  MAX_SETUP_REQUESTS,
  MAX_SHARDS,
  MAX_STEPS,
  type PatternSteps,
  serializeRequests,
  withSteps,
} from "./steps.ts";
