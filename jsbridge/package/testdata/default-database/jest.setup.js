globalThis.dynascope = require("dynascope/jest");
