/**
 * The control protocol, which an attached page uses. Like DynamoDB's protocol, each request is a POST of JSON with an
 * `X-Amz-Target` header, so it needs no routes and works under any path.
 *
 *   Dynascope_1.Call.<Operation>    like DynamoDB, but not recorded in the feed; a line feed follows the body
 *   Dynascope_1.Trace.<Operation>   the same, with the trace after the line feed. Either may end in .<Region>
 *   Dynascope_1.Ask.<method>        one of `REMOTE_METHODS`
 *   Dynascope_1.Apply               `Step[]`
 *   Dynascope_1.Version             -> `DatabaseVersion`
 *   Dynascope_1.Snapshot            -> the database in the storage format
 *   Dynascope_1.Watch               `FeedCursor` or {} -> `FeedPage`; a long poll
 */
import type { Status } from "../../contract/index.ts";

export const CONTROL_SERVICE = "Dynascope_1";
export const JSON_CONTENT_TYPE = "application/x-amz-json-1.0";
export const LINE_FEED = 0x0a;

export interface DatabaseVersion {
  /** Equal tags imply equal database contents. */
  tag: string;
  status: Status;
}

export interface FeedCursor {
  /** The feed's ID. When the endpoint restarts, the ID changes and positions restart from 0. */
  feed: string;
  /** The position of the first request that has not been read. */
  next: number;
  /** The number of changes that the routes under `/_dynascope/` have made, such as a restore or a new fault. */
  changeCount: number;
}

/** An application's request and its response, as raw text. `request` may be invalid JSON. */
export interface FeedEntry {
  /** The time of the response, in epoch milliseconds. */
  at: number;
  operation: string;
  request: string;
  status: number;
  body: string;
  trace: string;
}

export interface FeedPage {
  cursor: FeedCursor;
  entries: FeedEntry[];
  /** The number of requests since the cursor that the feed did not keep. */
  missed: number;
  /** Whether the feed's idle timeout has passed. Polls then return immediately, so the client should poll less often. */
  quiet: boolean;
}
