/** The version of a sandbox's storage layout. The database's bytes have a separate format version. */
const LAYOUT_VERSION = 1;
/**
 * A renewal costs two storage writes. So a lease is extended by this fraction more than the idle timeout, and is not
 * renewed again until less than the idle timeout remains.
 */
const RENEWAL_MARGIN = 1 / 100;

interface LeaseRecord {
  version: number;
  expiresAt: number;
}

/** A sandbox's expiry time. The sandbox exists while its lease is valid. Only `renew` writes to storage. */
export class Lease {
  readonly #storage: DurableObjectStorage;
  readonly #idleTimeoutMs: number;
  #expiresAt: number;

  constructor(storage: DurableObjectStorage, idleSeconds: number) {
    this.#storage = storage;
    this.#idleTimeoutMs = idleSeconds * 1000;
    this.#expiresAt = storage.kv.get<LeaseRecord>("lease")?.expiresAt ?? 0;
  }

  /** Compares with the clock, because the alarm that erases an expired sandbox can run late. */
  get isValid(): boolean {
    return Date.now() < this.#expiresAt;
  }

  get expiresAt(): Date {
    return new Date(this.#expiresAt);
  }

  /** Ensures that the lease lasts for at least the idle timeout from now, and that the alarm is set for its end. */
  async renew(): Promise<void> {
    if (this.#expiresAt >= Date.now() + this.#idleTimeoutMs) return;
    this.#expiresAt = Math.ceil(Date.now() + this.#idleTimeoutMs * (1 + RENEWAL_MARGIN));
    this.#storage.kv.put<LeaseRecord>("lease", { version: LAYOUT_VERSION, expiresAt: this.#expiresAt });
    await this.#storage.setAlarm(this.#expiresAt);
  }

  /** Invalidates the lease in memory, so that new requests are rejected. The caller must erase the storage. */
  revoke(): void {
    this.#expiresAt = 0;
  }
}
