import type { EntityMismatch, PatternFailure } from "../../jsbridge/contract/index.ts";
import { describePatternFailure, describeSource } from "../../jsbridge/design/index.ts";
import { defineCatalogue, formatCount } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

function formatFailureInJapanese(failure: PatternFailure): string {
  return failure.step ? `ステップ ${failure.step}: ${formatCauseInJapanese(failure)}` : formatCauseInJapanese(failure);
}

function formatNearestInJapanese({ nearest }: EntityMismatch): string {
  return nearest
    ? `最も近いテンプレートは ${nearest.entity} の ${nearest.attribute} = ${nearest.template} です。`
    : "このキーのテンプレートを持つエンティティがありません。";
}

function formatEmptyResultInJapanese(neededBy?: number, filtered?: number): string {
  if (neededBy) return `項目が返されないため、ステップ ${neededBy} をチェックできません。`;
  const cause = filtered ? `読み込んだ ${filtered} 件をフィルターがすべて除外する` : "キーに一致する項目がない";
  return `${cause}ため、何も返されません。意図どおりであれば、空の結果を期待値にしてください (expected: [])。`;
}

function formatCauseInJapanese(failure: PatternFailure): string {
  switch (failure.code) {
    case "parameter":
      return `パラメータ ${failure.parameters.map((name) => `{${name}}`).join("、")} に値がありません。`;
    case "key":
      return `キー条件 ${failure.mismatch.condition} は、${describeSource(failure.mismatch)} のどのエンティティにも一致しません。${formatNearestInJapanese(failure.mismatch)}`;
    case "item":
      return `書き込む項目 (${failure.mismatch.condition}) は、${failure.mismatch.table} のどのエンティティにも一致しません。${formatNearestInJapanese(failure.mismatch)}`;
    case "reference":
      return `${failure.placeholder} に値がありません。この名前の文字列、数値、バイナリの属性が項目にありません。`;
    case "fan-out":
      return `リクエストが合計 ${failure.requests} 回になり、上限の ${failure.maxRequests} 回を超えます。`;
    case "empty":
      return formatEmptyResultInJapanese(failure.neededBy, failure.filtered);
    case "error":
      return `${failure.error.name}: ${failure.error.message}`;
    case "scan":
      return "Scan として実行されるため、テーブルが大きくなるほどコストが増えます。";
    case "budget":
      return `${failure.units} キャパシティユニットを消費し、予算の ${failure.budget} を超えています。`;
    case "unfinished":
      return `${failure.pages} ページ読んでも終わらなかったため、数値はその途中までのものです。`;
    case "answer":
      return failure.missing + failure.unexpected === 0
        ? "期待した項目が、異なる順序で返されます。"
        : `結果が変わりました。不足している項目が ${failure.missing} 件、想定外の項目が ${failure.unexpected} 件あります。`;
  }
}

export const patternFormStrings = defineCatalogue(
  {
    newTitle: "New access pattern",
    editTitle: "Edit access pattern",
    name: "Name",
    nameExample: "What the application asks, such as Orders of a user",
    nameTaken: "Another pattern has this name.",
    request: "Request with parameters",
    requestHint: "An AWS CLI command, PartiQL or JSON. {name} inside a value is a parameter.",
    oneRequest: "A step is one request. Leave only one here, and use Add step for the next.",
    step: (stepNumber: number) => `Step ${stepNumber}`,
    stepHint: "{step1.name} inside a value is the attribute name of an item from step 1.",
    addStep: "Add step",
    removeStep: (stepNumber: number) => `Remove step ${stepNumber}`,
    repeat: "Send",
    once: "Once, with the first item's values",
    forEach: (stepNumber: number) => `For each item of step ${stepNumber}`,
    shards: "Shards to read",
    shardsHint: "{shard} counts from 0, and the items are merged. With 0 it is an ordinary parameter.",
    keyCondition: "Key",
    filter: "Filter",
    returns: "Returns",
    writes: "Writes",
    expectEmpty: "Expect an empty answer",
    parameters: "Values to check it with",
    rate: "Requests per second",
    rateHint: "In production. Simulate and the cost estimate use it.",
    productionItems: "Items in production",
    productionItemsHint: "How many items the key condition matches. The cost is scaled to that many.",
    asMeasured: "As now",
    setup: "Start from the recorded state",
    setupHint: (count: number) =>
      `Each run first returns ${formatCount(count, "item")} of its copy to the state before your application's write.`,
    allowScan: "A Scan is intended",
    allowScanHint: "Otherwise a Scan is a failure.",
    setBudget: "Keep to a capacity budget",
    budget: "Most capacity units per run",
    expect: "Expect this answer",
    expectHint: "Any other items are a failure.",
    expecting: (count: number) => (count === 0 ? "It must return nothing." : `${formatCount(count, "item")} recorded.`),
    ordered: "In the same order",
    noAnswer: (maxItems: number) =>
      `An answer can be recorded only from a run that ends well with at most ${formatCount(maxItems, "item")}.`,
    acceptAnswer: "Expect the new answer",
    dryRunPassed: "It passes. It ran on a copy, so your data is unchanged.",
    counts: (read: number, returned: number) => `${formatCount(read, "item")} read, ${formatNumber(returned)} returned`,
    failure: describePatternFailure,
    save: "Save pattern",
    add: "Add pattern",
    open: "Open in Explore",
    edit: "Edit",
    delete: "Delete",
    showMore: "Show more",
    passes: "passes",
    none: "Write down the requests that your application makes. Each runs again, on a copy, whenever the design or the data changes.",
    summary: (count: number, failing: number) =>
      failing === 0 ? `${count} of ${count} passing` : `${failing} of ${count} failing`,
    perSecond: (rate: string) => `${rate} per second`,
    budgetSummary: (units: string) => `budget ${units}`,
    expects: (count: number) => (count === 0 ? "expects no items" : `expects ${formatCount(count, "item")}`),
  },
  {
    newTitle: "新しいアクセスパターン",
    editTitle: "アクセスパターンを編集",
    name: "名前",
    nameExample: "アプリケーションが求めるもの (例: ユーザーの注文一覧)",
    nameTaken: "同じ名前のパターンがすでにあります。",
    request: "パラメータ付きのリクエスト",
    requestHint: "AWS CLI コマンド、PartiQL、JSON が使えます。値の中の {name} はパラメータになります。",
    oneRequest: "1 つのステップに書けるリクエストは 1 つです。続きは「ステップを追加」で書いてください。",
    step: (stepNumber) => `ステップ ${stepNumber}`,
    stepHint: "値の中の {step1.name} は、ステップ 1 が返した項目の属性 name になります。",
    addStep: "ステップを追加",
    removeStep: (stepNumber) => `ステップ ${stepNumber} を削除`,
    repeat: "送信方法",
    once: "最初の項目の値で 1 回",
    forEach: (stepNumber) => `ステップ ${stepNumber} の項目ごと`,
    shards: "読み込むシャード数",
    shardsHint: "{shard} は 0 から数え、結果はマージされます。0 にすると通常のパラメータになります。",
    keyCondition: "キー",
    filter: "フィルター",
    returns: "返却",
    writes: "書き込み",
    expectEmpty: "空の結果を期待値にする",
    parameters: "チェックに使う値",
    rate: "1 秒あたりのリクエスト数",
    rateHint: "本番環境での値です。シミュレーションとコストの見積もりに使われます。",
    productionItems: "本番環境での項目数",
    productionItemsHint: "キー条件に一致する項目の数です。コストはこの件数に換算されます。",
    asMeasured: "現在のまま",
    setup: "記録時の状態から実行する",
    setupHint: (count) =>
      `実行のたびに、コピー上の ${formatNumber(count)} 件の項目をアプリケーションが書き込む前の状態に戻します。`,
    allowScan: "意図した Scan である",
    allowScanHint: "オフの場合、Scan として実行されると不合格になります。",
    setBudget: "キャパシティの予算を設ける",
    budget: "1 回あたりのキャパシティユニットの上限",
    expect: "この結果を期待値にする",
    expectHint: "今と異なる項目が返されると不合格になります。",
    expecting: (count) =>
      count === 0 ? "何も返されないことを期待します。" : `${formatNumber(count)} 件の項目を記録済みです。`,
    ordered: "順序も同じであること",
    noAnswer: (maxItems) => `記録できるのは、正常に終了し、項目が ${formatNumber(maxItems)} 件以下の結果だけです。`,
    acceptAnswer: "新しい結果を期待値にする",
    dryRunPassed: "合格です。コピーで実行したため、データは変更されていません。",
    counts: (read, returned) => `読み込み ${formatNumber(read)} 件、返却 ${formatNumber(returned)} 件`,
    failure: formatFailureInJapanese,
    save: "パターンを保存",
    add: "パターンを追加",
    open: "探索画面で開く",
    edit: "編集",
    delete: "削除",
    showMore: "さらに表示",
    passes: "合格",
    none: "アプリケーションが送るリクエストを登録しましょう。設計やデータが変わるたびに、コピー上で再実行されます。",
    summary: (count, failing) => (failing === 0 ? `${count} 件すべて合格` : `${count} 件中 ${failing} 件が不合格`),
    perSecond: (rate) => `毎秒 ${rate} 回`,
    budgetSummary: (units) => `予算 ${units}`,
    expects: (count) => `期待値 ${formatNumber(count)} 件`,
  },
);
