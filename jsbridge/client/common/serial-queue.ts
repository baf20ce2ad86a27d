/** Runs jobs one at a time, in the order in which they were added. A job that fails does not stop later ones. */
export class SerialQueue {
  /** Resolves when the most recently added job has settled. */
  #tail: Promise<void> = Promise.resolve();

  /** Runs `job` after every earlier job has settled, and returns its result. */
  add<Result>(job: () => Result | PromiseLike<Result>): Promise<Result> {
    const result = this.#tail.then(job);
    // The tail must not keep the result alive, since it can be a large reply.
    this.#tail = result.then(discardValue, discardValue);
    return result;
  }

  /** Resolves when every job added so far has settled. */
  waitUntilSettled(): Promise<void> {
    return this.#tail;
  }
}

function discardValue(): void {}
