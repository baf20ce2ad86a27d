import { defineCatalogue } from "./catalogue.ts";
import type { TourName } from "./tour-titles.ts";

export interface StepStrings {
  /** The label of the button that runs the step. A tour's first step has none, because it runs automatically. */
  action?: string;
  /** The explanation that is shown after the step has run, provided that its outcome is the expected one. */
  explanation: string;
}

export type StepName<Name extends TourName> = keyof (typeof en)[Name];

type TourSteps = { [Name in TourName]: Record<StepName<Name>, StepStrings> };

const en = {
  throttling: {
    query: {
      explanation:
        "This table is provisioned with 1 RCU. Five minutes of unused capacity fill its bucket, so a Query passes easily.",
    },
    scan: {
      action: "Scan the whole table",
      explanation: "The first pages emptied the bucket and overdrew it. The next page was throttled.",
    },
    queryAgain: {
      action: "Run the small Query again",
      explanation: "The Query did nothing wrong, and is throttled too: all readers of a table share one bucket.",
    },
    wait: {
      action: "Wait five minutes and retry",
      explanation: "The bucket has refilled past zero, and reads pass again.",
    },
  },
  backPressure: {
    move: {
      explanation:
        "The table has plenty of write capacity and its GSI very little. Moving one large entry has overdrawn the GSI's bucket.",
    },
    put: {
      action: "Put a tiny item",
      explanation:
        "The write to the table is throttled, although the table has capacity to spare. The reason names the index.",
    },
    wait: {
      action: "Wait two minutes and retry",
      explanation: "The GSI's bucket has recovered, and the table takes writes again.",
    },
  },
  hotKey: {
    like: {
      explanation:
        "An update consumes capacity for the whole item, and A1 is large. The clock is paused, so all that follows happens in one instant.",
    },
    more: {
      action: "Update it three more times",
      explanation:
        "One partition serves 1,000 write units a second, even on an on-demand table. The last update was throttled.",
    },
    other: { action: "Update another key", explanation: "A2 lives in another partition, which has its own limit." },
    wait: {
      action: "Wait a second and retry",
      explanation: "The partition has recovered. Simulate shows what a sustained load does.",
    },
  },
  staleReads: {
    put: { explanation: "Propagation is held. The leader has the new order; its two replicas and the GSI do not." },
    queryIndex: {
      action: "Query the GSI",
      explanation:
        "The new order is missing from the answer. Its entry is still waiting between the table and the index.",
    },
    eventual: {
      action: "Get the item",
      explanation: "An eventually consistent read may go to a replica, which has no such item yet.",
    },
    strong: {
      action: "Get it with a strong read",
      explanation:
        "A strongly consistent read goes to the leader and finds it, for twice the price. A GSI has no such read.",
    },
    release: {
      action: "Release, and query the GSI",
      explanation: "The entry has arrived, and the answer is complete.",
    },
  },
  backfill: {
    add: { explanation: "UpdateTable has added a GSI. It is being created, while the table stays usable." },
    early: {
      action: "Query it after five minutes",
      explanation: "The index is backfilling from the table's items, and rejects reads until that ends.",
    },
    done: {
      action: "Try again five minutes later",
      explanation: "The index is active, and holds an entry for every order.",
    },
  },
  splits: {
    grow: {
      explanation:
        "Partitions are scaled down to a few items here. One more reading took the only partition past its size, and it split.",
    },
    growOneKey: {
      action: "Add more for one device",
      explanation: "With no LSI, a split may cut an item collection in two. D1 now spans partitions.",
    },
    query: {
      action: "Query that device",
      explanation: "The Query walks across the partitions, and the answer is in order as ever.",
    },
  },
  collectionLimit: {
    fill: {
      explanation:
        "With an LSI, one partition key's items must stay in one partition. D1 has outgrown the scaled limit, and the last write was rejected.",
    },
    query: { action: "Read the collection", explanation: "Reads go on as before." },
    shrink: {
      action: "Delete an old reading",
      explanation: "So do writes that shrink the collection. Only growth is rejected.",
    },
  },
} satisfies Record<TourName, Record<string, StepStrings>>;

const ja: TourSteps = {
  throttling: {
    query: {
      explanation:
        "このテーブルは 1 RCU でプロビジョニングされています。未使用の 5 分間分がバケットに貯まっているので、Query は問題なく通ります。",
    },
    scan: {
      action: "テーブル全体を Scan する",
      explanation:
        "最初のページでバケットが空になり、残高がマイナスになりました。次のページはスロットリングされました。",
    },
    queryAgain: {
      action: "小さな Query をもう一度",
      explanation: "無関係な Query もスロットリングされます。テーブルの読み込みは 1 つのバケットを共有するからです。",
    },
    wait: { action: "5 分待って再試行", explanation: "バケットの残高がプラスに戻り、読み込みが通るようになりました。" },
  },
  backPressure: {
    move: {
      explanation:
        "テーブルの書き込みキャパシティは十分ですが、GSI はわずかです。大きなエントリを 1 つ動かしただけで GSI の残高がマイナスになりました。",
    },
    put: {
      action: "小さな項目を書き込む",
      explanation: "テーブルには余裕があるのに、書き込みがスロットリングされました。理由にはインデックスが示されます。",
    },
    wait: { action: "2 分待って再試行", explanation: "GSI のバケットが回復し、テーブルに書き込めるようになりました。" },
  },
  hotKey: {
    like: {
      explanation:
        "更新は項目全体のサイズ分を消費し、A1 は大きな項目です。時計を止めているので、この後の操作はすべて同時に起こります。",
    },
    more: {
      action: "さらに 3 回更新する",
      explanation:
        "オンデマンドでも、1 つのパーティションの書き込みは毎秒 1,000 ユニットまでです。最後の更新はスロットリングされました。",
    },
    other: { action: "別のキーを更新する", explanation: "A2 は別のパーティションにあり、上限も別です。" },
    wait: {
      action: "1 秒待って再試行",
      explanation: "パーティションが回復しました。負荷が続く場合はシミュレーションで確認できます。",
    },
  },
  staleReads: {
    put: {
      explanation: "伝播を保留しています。新しい注文はリーダーにありますが、2 つのレプリカと GSI にはまだありません。",
    },
    queryIndex: {
      action: "GSI を Query する",
      explanation: "結果に新しい注文がありません。エントリはテーブルとインデックスの間で待っています。",
    },
    eventual: {
      action: "項目を取得する",
      explanation: "結果整合性のある読み込みはレプリカに届くことがあり、そこにはまだ項目がありません。",
    },
    strong: {
      action: "強力な整合性で取得する",
      explanation: "強力な整合性のある読み込みはリーダーに届き、2 倍の消費で項目を返します。GSI では使えません。",
    },
    release: { action: "解放して GSI を Query する", explanation: "エントリが届き、結果がそろいました。" },
  },
  backfill: {
    add: { explanation: "UpdateTable で GSI を追加しました。作成中もテーブルは使えます。" },
    early: {
      action: "5 分後に Query する",
      explanation: "インデックスはテーブルの項目からバックフィル中で、終わるまで読み込みを拒否します。",
    },
    done: {
      action: "さらに 5 分後に再試行",
      explanation: "インデックスがアクティブになり、すべての注文のエントリが入りました。",
    },
  },
  splits: {
    grow: {
      explanation:
        "ここではパーティションを数項目分に縮小しています。1 件の追加で唯一のパーティションが上限を超え、分割されました。",
    },
    growOneKey: {
      action: "同じデバイスに追加する",
      explanation:
        "LSI がなければ、項目コレクションの途中でも分割されます。D1 は複数のパーティションにまたがりました。",
    },
    query: {
      action: "そのデバイスを Query する",
      explanation: "Query はパーティションをまたいで読み進め、結果の順序は変わりません。",
    },
  },
  collectionLimit: {
    fill: {
      explanation:
        "LSI があると、同じパーティションキーの項目は 1 つのパーティションに収める必要があります。D1 が縮小した上限を超え、最後の書き込みは拒否されました。",
    },
    query: { action: "コレクションを読み込む", explanation: "読み込みは今までどおり行えます。" },
    shrink: {
      action: "古い項目を削除する",
      explanation: "コレクションを小さくする書き込みも行えます。拒否されるのは大きくする書き込みだけです。",
    },
  },
};

export const tourStrings = defineCatalogue(
  {
    progress: (done: number, total: number) => `step ${Math.max(1, done)} of ${total}`,
    start: "Start",
    restart: "Restart the tour",
    unexpected: (outcome: string) =>
      `${outcome} That is not the result that this step demonstrates, because the data, the settings or the clock have been changed, or the run was stopped.`,
    succeeded: (operation: string) => `${operation} succeeded.`,
    failed: (operation: string, errorName: string) => `${operation} failed with ${errorName}.`,
    nothingRan: "No request ran.",
    leave: "Leave",
    finish: "Back to my tables",
    steps: en as TourSteps,
  },
  {
    progress: (done, total) => `ステップ ${Math.max(1, done)} / ${total}`,
    start: "開始",
    restart: "ツアーをやり直す",
    unexpected: (outcome) =>
      `${outcome}データ、設定、時計のいずれかが変更されたか、実行が停止されたため、このステップで示したい結果にはなりませんでした。`,
    succeeded: (operation) => `${operation} は成功しました。`,
    failed: (operation, errorName) => `${operation} は ${errorName} で失敗しました。`,
    nothingRan: "リクエストは実行されませんでした。",
    leave: "終了",
    finish: "自分のテーブルに戻る",
    steps: ja,
  },
);
