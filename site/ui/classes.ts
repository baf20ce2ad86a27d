/** Joins the truthy `names` into the value of a class attribute. */
export function joinClasses(...names: unknown[]): string {
  return names.filter(Boolean).join(" ");
}
