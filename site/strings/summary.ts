import type { RequestFinding } from "../../jsbridge/contract/index.ts";
import { defineCatalogue, formatCount } from "./catalogue.ts";
import { formatNumber as n } from "./format.ts";

/** What a finding observed, and what to do about it. The page shows it beside its shape, so it names no table. */
type FindingDescription = [evidence: string, advice: string];

function describeFindingInEnglish(finding: RequestFinding): FindingDescription {
  const { itemCount = 0, units = 0, percent = 0, replacement = "BatchWriteItem" } = finding;
  const [requests, items] = [formatCount(finding.requestCount, "request"), formatCount(itemCount, "item")];
  switch (finding.kind) {
    case "scan":
      return [
        units > 0 ? `${requests} scanned ${items} for ${n(units)} RCU.` : `${requests} ran as a Scan.`,
        "The cost of a Scan grows with the table: use a Query, and add a GSI if no key fits.",
      ];
    case "wasteful-filter":
      return [
        `The filter discarded ${items}, ${percent}% of those read.`,
        "A filter does not reduce the cost: move its condition into a sort key or an index key.",
      ];
    case "request-run":
      return [
        `${requests} were sent in a row.`,
        {
          Query: "They share a partition key: one Query can read the items, and rounds up their total size only once.",
          BatchGetItem: "BatchGetItem reads up to 100 items in one round trip.",
          BatchWriteItem: "BatchWriteItem writes up to 25 items in one round trip, if their order does not matter.",
        }[replacement],
      ];
    case "hot-key":
      return [
        `One partition key received ${requests}, ${percent}% of the units.`,
        "A partition serves at most 3,000 RCU and 1,000 WCU a second: if production is as uneven, shard the key or cache its reads.",
      ];
    case "lsi-fetch":
      return [
        `The LSI fetched ${items} from the table for an extra ${n(units)} RCU.`,
        "Request only the attributes that the LSI projects, or project the missing ones.",
      ];
    case "unfollowed-page":
      return [
        `${requests} returned an incomplete first page, and the next page was never requested.`,
        "Repeat the request until the response has no LastEvaluatedKey or NextToken.",
      ];
  }
}

function describeFindingInJapanese(finding: RequestFinding): FindingDescription {
  const { itemCount = 0, units = 0, percent = 0, replacement = "BatchWriteItem" } = finding;
  const [requests, items] = [`${n(finding.requestCount)} 回のリクエスト`, `${n(itemCount)} 件の項目`];
  switch (finding.kind) {
    case "scan":
      return [
        units > 0
          ? `${requests}が ${items}をスキャンし、${n(units)} RCU を消費しました。`
          : `${requests}が Scan として実行されました。`,
        "Scan のコストはテーブルが大きくなるほど増えます。Query を使い、合うキーがなければ GSI を追加してください。",
      ];
    case "wasteful-filter":
      return [
        `フィルターが ${items} (読み込んだ項目の ${percent}%) を除外しました。`,
        "フィルターではコストは減りません。条件をソートキーかインデックスのキーに移してください。",
      ];
    case "request-run":
      return [
        `${requests}が連続して送信されました。`,
        {
          Query:
            "パーティションキーが同じなので 1 回の Query で読み込めます。サイズの切り上げも合計に対する 1 回で済みます。",
          BatchGetItem: "BatchGetItem なら 1 往復で最大 100 件を読み込めます。",
          BatchWriteItem: "順序が重要でなければ、BatchWriteItem で 1 往復に最大 25 件を書き込めます。",
        }[replacement],
      ];
    case "hot-key":
      return [
        `1 つのパーティションキーに ${requests}が集中し、ユニットの ${percent}% を消費しました。`,
        "1 つのパーティションの上限は毎秒 3,000 RCU と 1,000 WCU です。本番環境でも同じように偏るなら、キーをシャーディングするか読み込みをキャッシュしてください。",
      ];
    case "lsi-fetch":
      return [
        `LSI がテーブルから ${items}をフェッチし、追加で ${n(units)} RCU を消費しました。`,
        "LSI に射影されている属性だけを要求するか、足りない属性を射影してください。",
      ];
    case "unfollowed-page":
      return [
        `${requests}で最初のページに続きがありましたが、次のページは要求されませんでした。`,
        "レスポンスに LastEvaluatedKey や NextToken がなくなるまでリクエストを繰り返してください。",
      ];
  }
}

export const summaryStrings = defineCatalogue(
  {
    title: "Request summary",
    noRequests: "Every request that your application sends is counted here, including those that the live list misses.",
    notUpdated: "The summary could not be updated.",
    requestCount: (count: number) => formatCount(count, "request"),
    itemCounts: (read: number, returned: number) => `${formatCount(read, "item")} read, ${n(returned)} returned`,
    failed: (count: number) => `${n(count)} failed`,
    findingCount: (count: number) => formatCount(count, "finding"),
    view: "View of the summary",
    groups: (count: number) => `Groups (${n(count)})`,
    findings: (count: number) => `Findings (${n(count)})`,
    filter: "Filter",
    noMatch: "No group matches the filter.",
    noFindings: "No Scans, wasteful filters, runs of single requests, hot keys, LSI fetches or unread pages so far.",
    shape: "Shape, costliest first",
    column: {
      requests: "Requests",
      units: "Total",
      meanUnits: "Mean",
      itemsRead: "Items read",
      itemsReturned: "Returned",
    },
    otherShapes: "Other shapes, beyond the limit",
    showMore: (count: number) => `Show more (${n(count)} left)`,
    findingKind: {
      scan: "Scan",
      "wasteful-filter": "wasteful filter",
      "request-run": "could be batched",
      "hot-key": "hot key",
      "lsi-fetch": "LSI fetch",
      "unfollowed-page": "unread page",
    },
    describeFinding: describeFindingInEnglish,
    showGroups: "Show the table's groups",
    noExample: "There is no example of this group to show in the panes.",
    savePattern: "Save as access pattern",
    recordedAs: (count: number, meanUnits: string) =>
      `Your application sent ${formatCount(count, "request")} of this shape, at a mean of ${meanUnits}. The values are those of one of them. Enter the rate that you expect in production.`,
    savedAs: (name: string) => `Saved as “${name}”`,
    simulate: "Simulate and see the monthly bill",
    openPatterns: "Access patterns",
    unsupportedReason: {
      "mixed-shapes":
        "This group mixes many shapes, so it cannot be an access pattern. Reset the summary to make room for them.",
      "vector-search":
        "A vector search cannot be an access pattern, because it is metered in bytes and not in capacity units.",
      "all-failed": "None of these requests has succeeded, so there is none to save as an access pattern.",
      "no-capacity": "These requests consume no capacity, so an access pattern would have nothing to simulate or bill.",
      "no-example":
        "No example was kept, because the requests are too large or too many were kept already. Open one from the live list in the editor, and use + Save.",
      "missing-table": "An access pattern needs its tables, and this database does not have them now.",
    },
    selectDatabase: "Select the database that received these requests.",
    isolated: "The summary covers all isolated databases. The live list, the panes and the patterns belong to one.",
    database: (name: string) => `Database: ${name}`,
    unsignedDatabase: "unsigned requests",
    download: "Download",
    format: {
      json: { label: "JSON", hint: "A baseline for dynascope check" },
      markdown: { label: "Markdown", hint: "For a pull request" },
    },
    reset: "Reset",
    resetTitle: "Reset the summary?",
    resetEffect:
      "The server starts its report afresh, for every page that watches it and for its --report file. Your data and access patterns stay.",
  },
  {
    title: "リクエストの集計",
    noRequests:
      "アプリケーションが送信したリクエストは、ライブリクエストに表示されないものも含めて、すべてここに集計されます。",
    notUpdated: "集計を更新できませんでした。",
    requestCount: (count) => `リクエスト ${n(count)} 回`,
    itemCounts: (read, returned) => `読み込み ${n(read)} 件、返却 ${n(returned)} 件`,
    failed: (count) => `失敗 ${n(count)} 回`,
    findingCount: (count) => `指摘 ${n(count)} 件`,
    view: "集計の表示",
    groups: (count) => `グループ (${n(count)})`,
    findings: (count) => `指摘 (${n(count)})`,
    filter: "絞り込み",
    noMatch: "一致するグループはありません。",
    noFindings:
      "Scan、無駄の多いフィルター、単発リクエストの連続、ホットキー、LSI のフェッチ、未読のページは今のところありません。",
    shape: "リクエストの形 (消費量の多い順)",
    column: {
      requests: "回数",
      units: "合計",
      meanUnits: "平均",
      itemsRead: "読み込み件数",
      itemsReturned: "返却件数",
    },
    otherShapes: "上限を超えたその他の形",
    showMore: (count) => `さらに表示 (残り ${n(count)} 件)`,
    findingKind: {
      scan: "Scan",
      "wasteful-filter": "無駄の多いフィルター",
      "request-run": "一括化できます",
      "hot-key": "ホットキー",
      "lsi-fetch": "LSI のフェッチ",
      "unfollowed-page": "未読のページ",
    },
    describeFinding: describeFindingInJapanese,
    showGroups: "このテーブルのグループを表示",
    noExample: "このグループには、ペインに表示できる例がありません。",
    savePattern: "アクセスパターンとして保存",
    recordedAs: (count, meanUnits) =>
      `アプリケーションはこの形のリクエストを ${n(count)} 回送信しました (平均 ${meanUnits})。値はそのうちの 1 回のものです。本番環境で見込むリクエスト数を入力してください。`,
    savedAs: (name) => `「${name}」として保存済み`,
    simulate: "シミュレーションと月額料金を見る",
    openPatterns: "アクセスパターン",
    unsupportedReason: {
      "mixed-shapes":
        "このグループには複数の形が混在するため、アクセスパターンにできません。集計をリセットすると個別に記録されます。",
      "vector-search":
        "ベクトル検索はキャパシティユニットではなくバイト数で計測されるため、アクセスパターンにできません。",
      "all-failed": "成功したリクエストがないため、アクセスパターンとして保存できません。",
      "no-capacity":
        "キャパシティを消費しないリクエストなので、アクセスパターンにしてもシミュレーションや料金の対象になりません。",
      "no-example":
        "リクエストが大きすぎるか、保持できる量を超えたため、例が残っていません。ライブリクエストからエディターで開き、「+ 保存」を使ってください。",
      "missing-table": "アクセスパターンには対象のテーブルが必要ですが、このデータベースには現在ありません。",
    },
    selectDatabase: "これらのリクエストを受け取ったデータベースを選択してください。",
    isolated:
      "集計は分離されたすべてのデータベースが対象です。ライブリクエスト、ペイン、パターンは選択中のものだけが対象です。",
    database: (name) => `データベース: ${name}`,
    unsignedDatabase: "署名なしのリクエスト",
    download: "ダウンロード",
    format: {
      json: { label: "JSON", hint: "dynascope check のベースライン用" },
      markdown: { label: "Markdown", hint: "プルリクエスト用" },
    },
    reset: "リセット",
    resetTitle: "集計をリセットしますか?",
    resetEffect:
      "サーバーのレポートが空になります。観察中のほかのページと --report のファイルにも反映されます。データとアクセスパターンは残ります。",
  },
);
