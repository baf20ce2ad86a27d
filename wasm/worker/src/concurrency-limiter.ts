interface ConcurrencyLimits {
  /** The number of slots for all owners together. */
  maxSlots: number;
  maxSlotsPerOwner?: number;
  /** The number of slots that an owner can take even when `maxSlots` are taken, so that others cannot block it. */
  guaranteedSlotsPerOwner?: number;
  /** A request that the runtime cancels never releases its slot, so a slot is reclaimed after this long. */
  abandonedAfterMs: number;
}

/** Limits the requests in progress in an isolate, each of which uses memory even while it only waits. */
export class ConcurrencyLimiter {
  readonly #limits: ConcurrencyLimits;
  readonly #slots = new Set<{ owner: string; takenAt: number }>();

  constructor(limits: ConcurrencyLimits) {
    this.#limits = limits;
  }

  /** Takes a slot for `owner` and returns the function that releases it, or returns undefined if there is none. */
  tryTakeSlot(owner = ""): (() => void) | undefined {
    const { maxSlots, maxSlotsPerOwner = maxSlots, guaranteedSlotsPerOwner = 0, abandonedAfterMs } = this.#limits;
    const slot = { owner, takenAt: Date.now() };
    let ownedCount = 0;
    for (const other of this.#slots) {
      if (slot.takenAt - other.takenAt > abandonedAfterMs) this.#slots.delete(other);
      else if (other.owner === owner) ownedCount++;
    }
    const isFull = this.#slots.size >= maxSlots || ownedCount >= maxSlotsPerOwner;
    if (isFull && ownedCount >= guaranteedSlotsPerOwner) return undefined;
    this.#slots.add(slot);
    return () => this.#slots.delete(slot);
  }
}
