import type {
  ExerciseFailure,
  ExerciseFailureCode,
  ExerciseGoal,
  ExerciseVerdict,
  Item,
} from "../../jsbridge/contract/index.ts";
import { defineCatalogue } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

type FailureMessages = Record<ExerciseFailureCode, (failure: ExerciseFailure) => string>;

const formatItemCount = (count: number) => (count === 1 ? "1 item" : `${formatNumber(count)} items`);

/** Each message says what the answer did, and never what to write instead. */
const englishFailures: FailureMessages = {
  noCommand: () => "No command ran: the text is empty or has a syntax error.",
  requestFailed: ({ amount, name }) => `Command ${amount} failed with ${name}.`,
  noRead: () => "No request reads the table. An item that a write hands back does not count.",
  noAttributes: () => "Items were found, but none of their attributes was returned.",
  missingItems: ({ amount }) => `The result lacks ${formatItemCount(amount)} that the task asks for.`,
  unexpectedItems: ({ amount }) => `The result has ${formatItemCount(amount)} too many.`,
  wrongOrder: () => "These are the right items, in the wrong order.",
  severalRequests: ({ amount }) => `It took ${amount} requests.`,
  scan: () => "It ran as a Scan.",
  lookup: () => "It fetches items by their whole keys, which you would not know in advance.",
  wrongIndex: () => "It queries a table or index whose keys do not fit this question.",
  filteredItems: ({ amount }) => `It read ${formatItemCount(amount)} that a filter then discarded.`,
  truncatedItems: ({ amount }) =>
    `DynamoDB read and sent ${formatItemCount(amount)} that the CLI then discarded. --max-items shortens only the output.`,
  missingKey: () => "It looks up a key that has no item, which still consumes capacity.",
  severalPartitions: ({ amount }) => `It accessed ${amount} partitions.`,
  eventualRead: () => "The read is eventually consistent.",
  overBudget: ({ amount }) => `It consumed ${formatNumber(amount)} capacity units.`,
  write: () => "It writes to the table. This task needs only a read.",
  definitionChanged: () => "It creates, changes or deletes a table or an index.",
  stillInIndex: ({ name }) => `At the end, ${name} still has an entry for the item.`,
  itemDeleted: () => "The item is no longer in the table.",
  attributeChanged: ({ name }) => `The item's ${name} was changed or lost.`,
  othersChanged: ({ amount }) => `It adds, changes or deletes ${formatItemCount(amount)} outside the task.`,
  itemsNotAdded: ({ amount }) => `At the end, the table lacks ${formatItemCount(amount)} that the task adds.`,
  extraItemsAdded: ({ amount }) => `It adds ${formatItemCount(amount)} too many.`,
  wrongPrefix: ({ name }) => `A reader would not look under the partition key ${name}.`,
  tooFewPartitions: ({ amount }) => `The new items are in ${amount === 1 ? "1 partition" : `${amount} partitions`}.`,
};

const japaneseFailures: FailureMessages = {
  noCommand: () => "コマンドが実行されていません。テキストが空か、構文エラーがあります。",
  requestFailed: ({ amount, name }) => `${amount} 番目のコマンドが ${name} で失敗しました。`,
  noRead: () => "テーブルを読み込むリクエストがありません。書き込みが返す項目は対象外です。",
  noAttributes: () => "項目は見つかりましたが、属性がひとつも返されていません。",
  missingItems: ({ amount }) => `必要な項目が ${amount} 件足りません。`,
  unexpectedItems: ({ amount }) => `余分な項目が ${amount} 件あります。`,
  wrongOrder: () => "項目は合っていますが、順序が違います。",
  severalRequests: ({ amount }) => `リクエストを ${amount} 回送っています。`,
  scan: () => "Scan として実行されました。",
  lookup: () => "キー全体を指定して項目を取得していますが、そのキーは事前にはわからないはずです。",
  wrongIndex: () => "Query の対象のテーブルまたはインデックスは、キーがこの課題に合っていません。",
  filteredItems: ({ amount }) => `読み込んだ項目のうち ${amount} 件をフィルターで捨てています。`,
  truncatedItems: ({ amount }) =>
    `DynamoDB が読み込んで返した項目のうち ${amount} 件を CLI が捨てています。--max-items は出力を短くするだけです。`,
  missingKey: () => "項目のないキーを読んでいます。その場合もキャパシティを消費します。",
  severalPartitions: ({ amount }) => `${amount} 個のパーティションにアクセスしました。`,
  eventualRead: () => "結果整合性のある読み込みになっています。",
  overBudget: ({ amount }) => `${formatNumber(amount)} キャパシティユニットを消費しました。`,
  write: () => "テーブルに書き込んでいます。この課題に必要なのは読み込みだけです。",
  definitionChanged: () => "テーブルまたはインデックスを作成、変更、または削除しています。",
  stillInIndex: ({ name }) => `実行後も、${name} に項目のエントリが残っています。`,
  itemDeleted: () => "項目がテーブルからなくなっています。",
  attributeChanged: ({ name }) => `項目の ${name} が変更されたか、失われています。`,
  othersChanged: ({ amount }) => `課題と関係のない項目を ${amount} 件、追加、変更、または削除しています。`,
  itemsNotAdded: ({ amount }) => `追加するはずの項目が、実行後のテーブルに ${amount} 件足りません。`,
  extraItemsAdded: ({ amount }) => `余分な項目を ${amount} 件追加しています。`,
  wrongPrefix: ({ name }) => `パーティションキーが ${name} では、読む側が見つけられません。`,
  tooFewPartitions: ({ amount }) => `新しい項目が入ったパーティションは ${amount} 個です。`,
};

/** The goals of a lesson's task, and the reasons why an answer is rejected. */
export const exerciseStrings = defineCatalogue(
  {
    goal: {
      returnsItems: "It returns the right items",
      returnsOrderedItems: "It returns the right items, in order",
      singleRequest: "It takes one request",
      noScan: "No Scan",
      queryTable: "It is a Query of the table",
      queryIndex: "It is a Query of an index",
      noWaste: "Nothing is read and then thrown away",
      singlePartition: "It accesses one partition",
      strongReads: "The read is strongly consistent",
      budget: (units: number) => `It consumes at most ${formatNumber(units)} RCU`,
      readOnly: "It changes nothing",
      leavesIndex: (key: string, index: string) => `${key} ends up out of ${index}`,
      keepsItem: (key: string) => `${key} stays in the table, with its other attributes`,
      keepsOthers: "Nothing else changes",
      addsOnly: (keys: string[]) => `${keys.join(", ")} are each added once, and nothing else changes`,
      keyPrefix: (prefix: string) => `Every new partition key starts with ${prefix}`,
      spread: (count: number) => `The new items are in at least ${count} partitions`,
    },
    failure: englishFailures,
  },
  {
    goal: {
      returnsItems: "正しい項目を返す",
      returnsOrderedItems: "正しい項目を正しい順に返す",
      singleRequest: "リクエストは 1 回だけ",
      noScan: "Scan を使わない",
      queryTable: "テーブルへの Query である",
      queryIndex: "インデックスへの Query である",
      noWaste: "読んでから捨てる項目がない",
      singlePartition: "アクセスするパーティションは 1 個だけ",
      strongReads: "強力な整合性のある読み込みである",
      budget: (units) => `消費が ${formatNumber(units)} RCU 以下である`,
      readOnly: "何も変更しない",
      leavesIndex: (key, index) => `${key} が ${index} から外れる`,
      keepsItem: (key) => `${key} が、ほかの属性とともにテーブルに残る`,
      keepsOthers: "ほかは何も変更しない",
      addsOnly: (keys) => `${keys.join("、")} を 1 件ずつ追加し、ほかは何も変更しない`,
      keyPrefix: (prefix) => `新しいパーティションキーがすべて ${prefix} で始まる`,
      spread: (count) => `新しい項目が ${count} 個以上のパーティションに分かれる`,
    },
    failure: japaneseFailures,
  },
);

type ExerciseStrings = typeof exerciseStrings.en;

function formatKey(key: Item): string {
  return Object.values(key).flatMap(Object.values).join(" / ");
}

export function describeGoal(goal: ExerciseGoal, { goal: t }: ExerciseStrings): string {
  switch (goal.kind) {
    case "returnsItems":
      return goal.ordered ? t.returnsOrderedItems : t.returnsItems;
    case "query":
      return goal.index === null ? t.queryTable : t.queryIndex;
    case "budget":
      return t.budget(goal.units);
    case "leavesIndex":
      return t.leavesIndex(formatKey(goal.key), goal.index ?? "");
    case "keepsItem":
      return t.keepsItem(formatKey(goal.key));
    case "addsOnly":
      return t.addsOnly(goal.items.map(formatKey));
    case "keyPrefix":
      return t.keyPrefix(goal.prefix);
    case "spread":
      return t.spread(goal.partitionCount);
    default:
      return t[goal.kind];
  }
}

/** Returns the distinct reasons why `verdict` rejects an answer. */
export function describeFailures({ runFailure, goals }: ExerciseVerdict, t: ExerciseStrings): string[] {
  const failures = runFailure ? [runFailure] : goals.flatMap(({ failure }) => failure ?? []);
  return [...new Set(failures.map((failure) => t.failure[failure.code](failure)))];
}
