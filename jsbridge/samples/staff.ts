import type { Item } from "../contract/index.ts";
import {
  buildAttributeDefinitions,
  buildIndexDefinition,
  buildKeySchema,
  createCliRequest,
  createCollectionPattern,
  createPartiqlRequest,
  createSample,
} from "./builders.ts";

const HEADCOUNT = 2000;
const teams = ["Billing", "Design", "Legal", "Logistics", "Platform", "Research", "Sales", "Support"];
const offices = ["Berlin", "Lagos", "Osaka", "Tokyo", "Toronto"];
const skills = ["Go", "SQL", "Figures", "Writing", "Hiring", "Japanese", "First aid"];

function pickChoice(choices: string[], number: number): string {
  return choices[number % choices.length] as string;
}

function createEmployee(number: number): Item {
  const id = `E${String(number).padStart(4, "0")}`;
  const office = pickChoice(offices, number * 3);
  const hired = new Date(Date.UTC(2012, 0, 1 + ((number * 1237) % 4900)));
  return {
    StaffId: { S: id },
    Email: { S: `${id.toLowerCase()}@example.com` },
    Team: { S: pickChoice(teams, number * 5) },
    Office: { S: office },
    Hired: { S: hired.toISOString().slice(0, 10) },
    Skills: { SS: [pickChoice(skills, number), pickChoice(skills, number + 3)] },
    ...(number % 199 === 0 && { OnCallFor: { S: office } }),
  };
}

const TableName = "Staff";

export const staff = createSample(
  "Staff directory",
  {
    definition: {
      TableName,
      AttributeDefinitions: buildAttributeDefinitions({ StaffId: "S", Team: "S", Hired: "S", OnCallFor: "S" }),
      KeySchema: buildKeySchema("StaffId"),
      BillingMode: "PAY_PER_REQUEST",
      GlobalSecondaryIndexes: [
        buildIndexDefinition("ByTeam", buildKeySchema("Team", "Hired"), ["Email", "Office"]),
        buildIndexDefinition("OnCall", buildKeySchema("OnCallFor"), ["Email"]),
      ],
    },
    items: Array.from({ length: HEADCOUNT }, (_, offset) => createEmployee(offset + 1)),
  },
  [
    {
      name: "One employee",
      operation: "GetItem",
      request: { TableName, Key: { StaffId: { S: "{StaffId}" } } },
      parameters: { StaffId: "E0042" },
      perSecond: 100,
    },
    createCollectionPattern("Members of a team", 10, ["Team", "Design"], { TableName, IndexName: "ByTeam" }),
    createCollectionPattern("On call in an office", 1, ["OnCallFor", "Tokyo"], { TableName, IndexName: "OnCall" }),
  ],
  {
    byEmail: createCliRequest(
      "scan --table-name Staff",
      `--filter-expression "Email = :e"`,
      `--expression-attribute-values '{":e": {"S": "e0042@example.com"}}'`,
    ),
    byId: createCliRequest("get-item --table-name Staff", `--key '{"StaffId": {"S": "E0042"}}'`),
    recentHires: createPartiqlRequest(`SELECT * FROM "Staff"."ByTeam" WHERE Team = 'Design' AND Hired >= '2024'`),
    onCall: createCliRequest("scan --table-name Staff --index-name OnCall"),
  },
);
