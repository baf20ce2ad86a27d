import { expect, test } from "vitest";
import { openWithSamples } from "../../panes/testing/render.ts";
import {
  buildFormValues,
  buildQuerySpec,
  changeFormValues,
  createRow,
  renameRow,
  setRowType,
  validateRow,
} from "./form-values.ts";

/** Opens a sample, and fills the form from a Scan of its table with the members of `request`. */
async function openForm(sampleName, request = {}) {
  const db = await openWithSamples([sampleName]);
  const [table] = await db.ask("tables", {});
  const call = { operation: "Scan", request: JSON.stringify({ TableName: table.name, ...request }) };
  const values = buildFormValues(await db.ask("question", call), table);
  const fetchPlan = async (formValues) =>
    db.ask("plan", { question: JSON.stringify(await buildQuerySpec(db, formValues)) });
  return { db, table, values, fetchPlan };
}

const createFilledRow = (table, attribute, text) => ({ ...createRow(table, attribute), texts: [text, ""] });

function typeName(table, row, name) {
  return [...name].reduce((previous, _, index) => renameRow(table, previous, name.slice(0, index + 1)), row);
}

test("changing a condition clears the index, the limit and the projection of the previous request", async () => {
  const { db, table, values, fetchPlan } = await openForm("staff", {
    IndexName: "OnCall",
    Limit: 100,
    ProjectionExpression: "StaffId",
  });
  expect((await fetchPlan(values)).call.request).toMatchObject({ IndexName: "OnCall", Limit: 100 });

  const changed = changeFormValues(table, values, { rows: [createFilledRow(table, "StaffId", "E0042")] });
  const { call } = await fetchPlan(changed);
  expect(call).toEqual({ operation: "GetItem", request: { TableName: "Staff", Key: { StaffId: { S: "E0042" } } } });
  expect((await db.call(call.operation, call.request)).Item.StaffId).toEqual({ S: "E0042" });
});

test("an option that the user set in the form survives a change of conditions", async () => {
  const { table, values, fetchPlan } = await openForm("staff", { IndexName: "OnCall", Limit: 100 });
  const limited = changeFormValues(table, values, { limit: "5" });
  const { call } = await fetchPlan(changeFormValues(table, limited, { rows: [] }));
  expect(call.request).toEqual({ TableName: "Staff", Limit: 5 });
});

test.each([
  ["staff", "OnCall", undefined, { itemsWithout: ["OnCallFor"], attributes: true }],
  ["staff", "OnCall", ["Email"], { itemsWithout: ["OnCallFor"], attributes: false }],
  ["staff", "OnCall", ["Office"], { itemsWithout: ["OnCallFor"], attributes: true }],
  ["staff", "", undefined, undefined],
  ["shop", "ByDate", undefined, undefined],
])("in %s, the plan says what the index %j omits for %j", async (sampleName, index, attributes, expected) => {
  const { table, values, fetchPlan } = await openForm(sampleName);
  const { omissions } = await fetchPlan(changeFormValues(table, values, { index, attributes }));
  expect(omissions).toEqual(expected);
});

test("a typed attribute name takes its known type only while the name matches", async () => {
  const { table } = await openForm("shop");
  const blankRow = createRow(table, "");
  expect(typeName(table, blankRow, "Amount").type).toBe("N");
  expect(typeName(table, blankRow, "AmountCurrency").type).toBe("S");
  expect(typeName(table, setRowType(blankRow, "BOOL"), "AmountPaid").type).toBe("BOOL");
});

test.each([
  ["Amount", "900", "100", ["", "reversed-range"]],
  ["Amount", "9", "10", ["", ""]],
  ["Amount", "1.0", "1", ["", ""]],
  ["Amount", "1e126", "1", ["number-range", ""]],
  ["Date", "2025-02", "2025-01", ["", "reversed-range"]],
  ["Date", "2025-02", "", ["", "missing"]],
])("%s between %j and %j has the field errors %j", async (attribute, low, high, expected) => {
  const { db, table } = await openForm("shop");
  const row = { ...createRow(table, attribute), operator: "BETWEEN", texts: [low, high] };
  expect(await validateRow(db, row)).toEqual(expected);
});
