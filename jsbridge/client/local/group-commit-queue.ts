/** Persists the changes that jobs make. */
export interface Committer {
  hasUnsavedChanges(): boolean;
  save(): Promise<void>;
}

interface Job {
  run(): unknown;
  sharesSave: boolean;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** A job that has run, and that made or could have read changes that are not saved yet. */
interface UncommittedJob {
  job: Job;
  /** Settles the job's promise with its own result or error. */
  settle(): void;
}

/**
 * Runs jobs one at a time, in order, and settles each only after every change that it could have read is saved. Jobs
 * that are added during one save share the next save. If a save fails, all of its jobs reject with the save's error.
 */
export class GroupCommitQueue {
  readonly #committer: Committer;
  #pendingJobs: Job[] = [];
  /** Whether a job or a save is in progress. */
  busy = false;

  constructor(committer: Committer) {
    this.#committer = committer;
  }

  /**
   * Queues `run`. Unless `sharesSave` is set, it is saved on its own, so another job's failed save cannot reject
   * it.
   */
  add<Result>(run: () => Result | Promise<Result>, { sharesSave = false } = {}): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#pendingJobs.push({ run, sharesSave, resolve, reject });
      if (!this.busy) void this.#runPendingJobs();
    });
  }

  async #runPendingJobs(): Promise<void> {
    this.busy = true;
    while (this.#pendingJobs.length > 0) {
      const jobs = this.#pendingJobs;
      this.#pendingJobs = [];
      const group: UncommittedJob[] = [];
      for (const job of jobs) {
        if (!job.sharesSave && group.length > 0) await this.#commitGroup(group);
        const settle = await runJob(job);
        if (this.#committer.hasUnsavedChanges()) group.push({ job, settle });
        else settle();
        if (!job.sharesSave && group.length > 0) await this.#commitGroup(group);
      }
      if (group.length > 0) await this.#commitGroup(group);
    }
    this.busy = false;
  }

  /** Saves, settles every job in `group`, and empties `group`. */
  async #commitGroup(group: UncommittedJob[]): Promise<void> {
    try {
      await this.#committer.save();
      for (const { settle } of group) settle();
    } catch (error) {
      for (const { job } of group) job.reject(error);
    }
    group.length = 0;
  }
}

/** Runs `job`, and returns a function that settles its promise with the result or the error. */
async function runJob(job: Job): Promise<() => void> {
  try {
    const result = await job.run();
    return () => job.resolve(result);
  } catch (error) {
    return () => job.reject(error);
  }
}
