// Timing helpers. They run in Node.js and in a browser.

/** Returns the middle value of `values`, or the upper of the two middle values. */
export function computeMedian(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Returns the time that `task` takes to finish, in milliseconds. */
export async function measureDuration(task) {
  const startTime = performance.now();
  await task();
  return performance.now() - startTime;
}
