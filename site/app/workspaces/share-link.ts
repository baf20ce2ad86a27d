/** The share link decoder. Import this module dynamically, so that it stays out of the initial chunk. */
export { openShareFragment } from "../../../jsbridge/files/index.ts";
