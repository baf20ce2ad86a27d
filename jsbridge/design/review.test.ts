import { expect, test } from "vitest";
import { createDesignStep, createEmptyDesign } from "./document.ts";
import { formatCodeBlock } from "./markdown.ts";
import { buildDesignReview } from "./review.ts";
import { blogKeyCondition, createPattern, createPost, openPosts } from "./testing/posts.ts";

async function buildReview(patterns, name = "Blogs") {
  const db = await openPosts([createPost("a", 1), createPost("b", 1)]);
  const entities = [{ name: "Post", table: "Posts", keys: { blog: "{blog}" } }];
  await db.apply([createDesignStep({ ...createEmptyDesign(), patterns, entities })]);
  return buildDesignReview(db, name);
}

test("the review has the patterns, the keys, the capacity and the cost", async () => {
  const text = await buildReview([
    createPattern("Posts of a blog", "Query", blogKeyCondition, { perSecond: 100, budget: 1 }),
    createPattern("Everything", "Scan", {}, { perSecond: 0 }),
  ]);
  expect(text).toContain("| Posts of a blog | Query Posts | passes | 100 | 1 | 1 | 0.5 RCU | 1 |");
  expect(text).toContain("- **Everything**: It runs as a Scan");
  expect(text).toContain("| ByTag | GSI | tag (S) |  | ALL | 0 | 0 |");
  expect(text).toContain("| Post | {blog} |");
  expect(text).toContain("| Posts | on-demand | 2 | 50 | 0 |");
  // 50 units a second for 730 hours, at 12.5 cents a million.
  expect(text).toMatch(/\| Posts of a blog \| 0\.5 RCU \| 16\.4[23] \|/);
});

test("a design with no patterns, or with one that is rejected, still has a review", async () => {
  expect(await buildReview([])).toContain("None has been saved");
  expect(await buildReview([createPattern("Lost", "Query", { ...blogKeyCondition, TableName: "Gone" })])).toContain(
    "ResourceNotFound",
  );
});

test("names are escaped", async () => {
  const name = "<img src=x>|\n# [a](https://b)";
  const text = await buildReview([createPattern(name, "Query", blogKeyCondition)], name);
  expect(text).toContain(String.raw`| \<img src=x\>\| \# \[a\](https\://b) | Query Posts |`);
  expect(text).not.toMatch(/(?<!\\)<img/);
  expect(formatCodeBlock("a\n```\nb")).toBe("````\na\n```\nb\n````");
});
