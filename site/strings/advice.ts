import { defineCatalogue, formatCount } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

const formatSameItems = (count: number) =>
  count === 1 ? "the same item" : count ? `the same ${formatNumber(count)} items` : "the same";

export const adviceStrings = defineCatalogue(
  {
    advice: "Advice",
    method: { lookup: "GetItem", query: "Query", scan: "Scan" },
    now: "Now",
    after: "After",
    rewriteTitle: (method: string, index: string, count: number | undefined, cheaper: boolean) =>
      `A ${method}${index && ` on ${index}`} returns ${count === undefined ? "the same items" : formatSameItems(count)} ${cheaper ? "for less" : "and reads fewer"}`,
    conditionalTitle: (index: string, attributes: string) =>
      `If every item has ${attributes}, a Query on ${index} is enough`,
    assumes: (index: string, attributes: string) =>
      `It gives the same items today, but ${index} leaves out any item without ${attributes}.`,
    rewriteAs: (method: string, index: string) => `Rewrite as ${method}${index && ` on ${index}`}`,
    reordered: "The items come in another order.",
    allPages: (pages: number) => `Over all ${formatNumber(pages)} pages:`,
    sameCostToday: "Both cost the same today, but a Scan grows with the table.",
    originalTruncated: (items: number) => `The original was stopped after ${formatCount(items, "item")}:`,
    rewriteTruncated: (items: number) => `On the first ${formatCount(items, "item")} only:`,
    newIndexTitle: (key: string) => `A GSI on ${key} would read only the matches`,
    keySchema: (partitionKey: string, sortKey: string) =>
      `partition key ${partitionKey}${sortKey && `, sort key ${sortKey}`}`,
    projects: {
      ALL: () => "all attributes",
      KEYS_ONLY: () => "keys only",
      INCLUDE: (attributes: string) => `keys and ${attributes}`,
    },
    maintenanceCost: (before: number, after: number) =>
      before === after
        ? `Putting an item still costs ${formatNumber(after)} WCU.`
        : `Putting an item goes from ${formatNumber(before)} to ${formatNumber(after)} WCU.`,
    moreStorage: (bytes: string) => `About ${bytes} more is stored.`,
    lessStorage: (bytes: string) => `About ${bytes} less is stored.`,
    addIndex: (index: string) => `Add GSI ${index}`,
    projectionTitle: (index: string) => `A wider projection on ${index} would avoid its fetches from the table`,
    migration: "An LSI is fixed when its table is created, so production would need a migration to a new table.",
    rebuild: "Rebuild with this projection",
    unusedTitle: (index: string) => `No saved request reads ${index}`,
    unused: "Writes pay for it all the same. This is what putting an item costs:",
    with: "With it",
    without: "Without",
    removeIndex: (index: string) => `Remove ${index}`,
    fewKeysTitle: (owner: string, keys: number) => `${owner} has only ${formatCount(keys, "partition key value")}`,
    skewedTitle: (owner: string, percent: number) => `One partition key holds ${formatNumber(percent)}% of ${owner}`,
    allItems: "All items",
    throughputLimit: (units: number) =>
      `If writes spread as the items do, this key fills a partition once they total ${formatNumber(units)} WCU a second. More capacity does not help, and DynamoDB cannot always split a key.`,
    shard: (key: string) =>
      `Use a key with more values, or spread this one over ${key}#0 to ${key}#9 and query them all.`,
    unpaddedTitle: (attribute: string) => `Numbers in ${attribute} sort as text`,
    unpadded: "Order and range conditions go wrong. Pad the numbers with zeros, or make the sort key a Number.",
    padded: "Padded",
    comesBefore: "before",
    indexAdded: (index: string) => `${index} was added.`,
    rebuilt: (table: string) => `${table} was rebuilt with its items.`,
    indexRemoved: (index: string) => `${index} was removed.`,
    applying: "Applying…",
  },
  {
    advice: "アドバイス",
    method: { lookup: "GetItem", query: "Query", scan: "Scan" },
    now: "現在",
    after: "変更後",
    rewriteTitle: (method, index, count, cheaper) =>
      `${index && `${index} への `}${method} なら、同じ${count ? ` ${formatNumber(count)} 件` : "結果"}を${cheaper ? "より少ないユニットで" : "より少ない読み込みで"}取得できます`,
    conditionalTitle: (index, attributes) => `全項目に ${attributes} があるなら、${index} への Query で足ります`,
    assumes: (index, attributes) => `現在の結果は同じですが、${attributes} のない項目は ${index} に含まれません。`,
    rewriteAs: (method, index) => `${index && `${index} への `}${method} に書き換える`,
    reordered: "項目の順序は変わります。",
    allPages: (pages) => `全 ${formatNumber(pages)} ページの合計:`,
    sameCostToday: "今はどちらも同じコストですが、Scan のコストはテーブルとともに増えます。",
    originalTruncated: (items) => `${formatNumber(items)} 件で元のリクエストの計測を打ち切りました:`,
    rewriteTruncated: (items) => `先頭の ${formatNumber(items)} 件だけでの比較:`,
    newIndexTitle: (key) => `${key} の GSI があれば、該当する項目だけを読み込めます`,
    keySchema: (partitionKey, sortKey) => `パーティションキー ${partitionKey}${sortKey && `、ソートキー ${sortKey}`}`,
    projects: {
      ALL: () => "すべての属性",
      KEYS_ONLY: () => "キーのみ",
      INCLUDE: (attributes) => `キーと ${attributes}`,
    },
    maintenanceCost: (before, after) =>
      before === after
        ? `項目の書き込みは ${formatNumber(after)} WCU のままです。`
        : `項目の書き込みは ${formatNumber(before)} WCU から ${formatNumber(after)} WCU になります。`,
    moreStorage: (bytes) => `ストレージは約 ${bytes} 増えます。`,
    lessStorage: (bytes) => `ストレージは約 ${bytes} 減ります。`,
    addIndex: (index) => `GSI ${index} を追加`,
    projectionTitle: (index) => `${index} の射影を広げれば、テーブルからのフェッチが不要になります`,
    migration: "LSI はテーブルの作成時に決まるため、本番環境では新しいテーブルへの移行が必要です。",
    rebuild: "この射影で作り直す",
    unusedTitle: (index) => `${index} を読み込む保存済みリクエストがありません`,
    unused: "使わなくても書き込みのコストはかかります。項目 1 件の書き込み:",
    with: "あり",
    without: "なし",
    removeIndex: (index) => `${index} を削除`,
    fewKeysTitle: (owner, keys) => `${owner} のパーティションキーの値は ${formatNumber(keys)} 種類だけです`,
    skewedTitle: (owner, percent) =>
      `${owner} の ${formatNumber(percent)}% が 1 つのパーティションキーに集中しています`,
    allItems: "全項目",
    throughputLimit: (units) =>
      `書き込みも同じ割合で偏ると、全体で毎秒 ${formatNumber(units)} WCU の時点でこのキーがパーティションの上限に達します。キャパシティを増やしても解決せず、キーが分割されるとも限りません。`,
    shard: (key) => `値の種類が多いキーにするか、${key}#0 から ${key}#9 に分散して、すべてをクエリしてください。`,
    unpaddedTitle: (attribute) => `${attribute} の数字が文字列として並んでいます`,
    unpadded: "並び順と範囲条件が正しく働きません。数字をゼロ埋めするか、ソートキーを数値型にしてください。",
    padded: "ゼロ埋め",
    comesBefore: "の次に",
    indexAdded: (index) => `${index} を追加しました。`,
    rebuilt: (table) => `${table} を項目ごと作り直しました。`,
    indexRemoved: (index) => `${index} を削除しました。`,
    applying: "適用中…",
  },
);

export type AdviceStrings = typeof adviceStrings.en;
