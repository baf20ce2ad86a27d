/** Returns an error for wrong arguments. The command prints it with its usage, and exits with status 2. */
export function createUsageError(message: string): Error {
  return Object.assign(new Error(message), { name: "UsageError" });
}
