/** Resolves in a new task. A timer is the only means that both browsers and Cloudflare Workers have. */
export function waitForNextTask(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}
