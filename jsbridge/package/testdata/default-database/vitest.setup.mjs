import * as dynascope from "dynascope/vitest";

globalThis.dynascope = dynascope;
