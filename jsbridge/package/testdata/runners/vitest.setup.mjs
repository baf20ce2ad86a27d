import * as dynascope from "dynascope/vitest";
import { test, vi } from "vitest";

globalThis.runner = { ...dynascope, mocks: vi, testWithRetry: (name, fn) => test(name, { retry: 1 }, fn) };
dynascope.setupDatabase({ seedFiles: ["seed.sh"] });
