import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import { expect } from "@jest/globals";
import { type Client, open } from "dynascope";
import { db, setupDatabase } from "dynascope/jest";

setupDatabase({ seedFiles: ["template.yaml"], clock: "manual" });
new DynamoDBClient(db.sdkConfig);
export const databases: Promise<Client>[] = [open(), db.copy()];
expect(() => db.call("ListTables")).not.toAvoidScan();
// @ts-expect-error The limits have fixed names.
expect(() => db.call("ListTables")).toConsumeAtMost({ rcu: 1 });
// The declarations of @types/jest use this namespace.
export type GlobalMatcher = jest.Matchers<void>["toAvoidScan"];
