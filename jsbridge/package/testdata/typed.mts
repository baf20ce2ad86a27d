import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { DynamoDBStreamsClient } from "@aws-sdk/client-dynamodb-streams";
import { type Client, open, type Trace } from "dynascope";
// @ts-expect-error The methods of a handle's owner are internal.
import type { OwnerMethods } from "dynascope";
import { db as testDatabase } from "dynascope/vitest";
import { openInWorker } from "dynascope/worker";
import { expect } from "vitest";

export type { OwnerMethods };
// The types that the docs name.
export type { Bill, CostRequest, EngineMethods, SimulationReport, Workload } from "dynascope";

const db: Client = await open({ clock: "manual", limits: { partitionBytes: 4096 } });
new DynamoDBClient(db.sdkConfig);
new DynamoDBStreamsClient(db.sdkConfig);
export const inWorker: Client = await openInWorker({ storage: "shop" });
export const traces: Trace[] = (await db.run("aws dynamodb list-tables")).map((outcome) => outcome.trace);
await db.put({ TableName: "Photos", Item: { bytes: { B: new Uint8Array(1) } } });
// @ts-expect-error A Query needs a key condition.
await db.query({ TableName: "Photos" });
// @ts-expect-error A script must be a string.
await db.run(42);

export const sameClass: Client = testDatabase;
await expect(() => db.call("ListTables")).toConsumeAtMost({ readUnits: 1 });
// @ts-expect-error toAvoidScan takes no arguments.
await expect(() => db.call("ListTables")).toAvoidScan("Photos");
