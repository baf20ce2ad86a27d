/** The numbers that a field accepts. */
export interface NumberRule {
  min: number;
  max: number;
  /** "any" allows fractions. By default, only integers are valid. */
  step?: "any";
  /** If set, the field may be empty, which means 0, and then shows this text. */
  zeroPlaceholder?: string;
}

/** Returns the number in `text`, the value of a number input, or undefined if it is missing or violates `rule`. */
export function parseNumberInput(text: string | undefined, rule: NumberRule): number | undefined {
  if (text === "") return rule.zeroPlaceholder ? 0 : undefined;
  const value = Number(text);
  const isValid = value >= rule.min && value <= rule.max && (rule.step === "any" || Number.isInteger(value));
  return isValid ? value : undefined;
}
