import { createHash } from "node:crypto";
import { once } from "node:events";
import { constants } from "node:fs";
import { open, readFile, realpath } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { createNamedError } from "../common/errors.ts";
import { PRIVATE_FILE_MODE } from "./file-system.ts";

type Unlock = () => Promise<void>;

/**
 * The open(2) flag of macOS and the BSDs that takes an exclusive lock. Node.js accepts it but has no constant
 * for it.
 */
const O_EXLOCK = 0x20;
/** The size of `sun_path`, the address of a Unix socket on Linux. */
const SOCKET_ADDRESS_BYTES = 108;

export const LOCK_FILE = "dynascope.lock";

/**
 * Locks `directory`, or rejects with a "StorageBusyError". The operating system releases the lock when the process
 * exits, so a lock is never stale.
 */
export async function lockDirectory(directory: string): Promise<Unlock> {
  try {
    const path = await realpath(directory);
    const name = `dynascope-${createHash("sha256").update(path).digest("hex")}`;
    if (process.platform === "linux") return await lockAbstractSocket(name);
    if (process.platform === "win32") return await lockSocketName(`\\\\.\\pipe\\${name}`);
    return await lockFile(join(path, LOCK_FILE));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== "EADDRINUSE" && code !== "EAGAIN") throw error;
    throw createNamedError("StorageBusyError", `The directory ${directory} is in use by another Dynascope database.`);
  }
}

/**
 * Locks `name` in Linux's abstract socket namespace. Node.js 20 pads an address with zeros and Node.js 24 does not, and
 * the kernel treats the two as different. The lock is therefore the padded address, which every version can bind.
 *
 * Dynascope 0.1.0 on Node.js 24 binds only the unpadded address, so that one is bound too where possible.
 */
async function lockAbstractSocket(name: string): Promise<Unlock> {
  const address = `\0${name}`;
  const unlockPadded = await lockSocketName(address.padEnd(SOCKET_ADDRESS_BYTES, "\0"));
  try {
    const unlockUnpadded = await lockSocketName(address);
    return () => unlockUnpadded().then(unlockPadded);
  } catch (error) {
    // Either another process holds the unpadded address, or Node.js padded it and it collided with the first socket.
    const sockets = await readFile("/proc/net/unix", "latin1").catch(() => "");
    if (!sockets.includes(` @${name}\n`)) return unlockPadded;
    await unlockPadded();
    throw error;
  }
}

/** Listens on an abstract socket or a named pipe. That acts as a lock, since only one process can bind `name`. */
async function lockSocketName(name: string): Promise<Unlock> {
  const server = createServer((connection) => connection.destroy());
  await once(server.listen({ path: name, exclusive: true }).unref(), "listening");
  return () => new Promise((resolve) => server.close(() => resolve()));
}

async function lockFile(path: string): Promise<Unlock> {
  const file = await open(
    path,
    constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK,
    PRIVATE_FILE_MODE,
  );
  return () => file.close();
}
