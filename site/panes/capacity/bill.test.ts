import { expect, onTestFinished, test } from "vitest";
import { open } from "../../../jsbridge/index.ts";
import { getReadCounts } from "./bill.ts";

test("the items read from an LSI with fetches equal ScannedCount, summed over all pages", async () => {
  const db = await open();
  onTestFinished(() => db.close());
  const outcomes = await db.run(`
    aws dynamodb create-table --table-name Posts --billing-mode PAY_PER_REQUEST \\
      --attribute-definitions AttributeName=blog,AttributeType=S AttributeName=post,AttributeType=N AttributeName=score,AttributeType=N \\
      --key-schema AttributeName=blog,KeyType=HASH AttributeName=post,KeyType=RANGE \\
      --local-secondary-indexes 'IndexName=ByScore,KeySchema=[{AttributeName=blog,KeyType=HASH},{AttributeName=score,KeyType=RANGE}],Projection={ProjectionType=KEYS_ONLY}'
    INSERT INTO Posts VALUE {'blog': 'a', 'post': 1, 'score': 1};
    INSERT INTO Posts VALUE {'blog': 'a', 'post': 2, 'score': 2};
    INSERT INTO Posts VALUE {'blog': 'a', 'post': 3, 'score': 3};
    aws dynamodb query --table-name Posts --index-name ByScore --select ALL_ATTRIBUTES --page-size 2 \\
      --key-condition-expression "blog = :b" --expression-attribute-values '{":b": {"S": "a"}}'
  `);
  const { response, trace } = outcomes.at(-1);
  expect(trace.charges.filter(({ reason }) => reason === "fetch")).toHaveLength(2);
  expect(response.ScannedCount).toBe(3);
  expect(getReadCounts(trace)).toEqual({ read: 3, returned: 3, outcomes: "111" });
});
