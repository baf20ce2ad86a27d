import { MAX_NESTING } from "../../../values/index.ts";
import { throwImportError } from "./messages.ts";

export const MB = 2 ** 20;
/** The size limit of a data file, before and after decompression. A JavaScript string is limited to 512 MB. */
export const MAX_FILE_MB = 256;
/** The size limit of a YAML or Terraform file. CloudFormation's own limit is 1 MB. */
const MAX_TEMPLATE_MB = 4;
/** The maximum number of JSON objects and arrays, or of non-empty CSV cells. Small ones use far more memory than their text. */
export const MAX_VALUES = 20_000_000;
/** The number of items of each table that a preview shows. */
export const SAMPLE_SIZE = 5;

export function checkTemplateSize(text: string): void {
  if (text.length > MAX_TEMPLATE_MB * MB) throwImportError("tooLarge", MAX_TEMPLATE_MB);
}

/** Limits the work and depth of evaluating a template, whose references can be cyclic or grow exponentially. */
export class EvaluationBudget {
  #remainingUnits = 5_000_000;
  #depth = 0;

  consumeUnits(units: number): void {
    this.#remainingUnits -= units;
    if (this.#remainingUnits < 0) throwImportError("tooComplex");
  }

  /** Calls `evaluate` one level deeper. Consumes one unit, plus the length of the result if it is a string or a list. */
  runStep<T>(evaluate: () => T): T {
    this.#depth++;
    if (this.#depth > 2 * MAX_NESTING) throwImportError("tooComplex");
    const value = evaluate();
    this.#depth--;
    this.consumeUnits(typeof value === "string" || Array.isArray(value) ? 1 + value.length : 1);
    return value;
  }
}
