import { defineCatalogue } from "./catalogue.ts";
import { formatNumber } from "./format.ts";

export const itemStrings = defineCatalogue(
  {
    title: { add: "Add item", edit: "Edit item", duplicate: "Duplicate item", delete: "Delete item" },
    titleWithTable: (title: string, table: string) => `${title} · ${table}`,
    confirm: { add: "Add", edit: "Save", duplicate: "Add", delete: "Delete" },
    done: {
      add: "The item was added.",
      edit: "The item was saved.",
      duplicate: "The copy was added.",
      delete: "The item was deleted.",
    },
    generate: "Generate",
    generateItems: "Generate items",
    backToResults: "Back to the results",
    itemNotFound: "This item has been deleted or moved since it was read. Run the request again.",
    views: "Edit as",
    view: { form: "Form", json: "DynamoDB JSON" },
    notAnItem: 'This is not an item in DynamoDB JSON, such as {"id": {"S": "a"}}.',
    addValue: "Add value",
    showMore: (count: number) => `Show more (${formatNumber(count)} left)`,
    unchanged: "Nothing has been changed yet.",
    incomplete: "Fill in the key, and correct any marked field.",
    duplicateKey: "An item with this key already exists. Change the key, and both are kept.",
    keyChangeNote:
      "A key cannot be changed in place, so one transaction adds the item under its new key and deletes the old.",
    request: "The request",
  },
  {
    title: { add: "項目を追加", edit: "項目を編集", duplicate: "項目を複製", delete: "項目を削除" },
    titleWithTable: (title, table) => `${title} · ${table}`,
    confirm: { add: "追加", edit: "保存", duplicate: "追加", delete: "削除" },
    done: {
      add: "項目を追加しました。",
      edit: "項目を保存しました。",
      duplicate: "複製を追加しました。",
      delete: "項目を削除しました。",
    },
    generate: "生成",
    generateItems: "項目を生成",
    backToResults: "結果に戻る",
    itemNotFound: "この項目は、読み込んだ後に削除または移動されました。リクエストをもう一度実行してください。",
    views: "編集方法",
    view: { form: "フォーム", json: "DynamoDB JSON" },
    notAnItem: '{"id": {"S": "a"}} のような DynamoDB JSON の項目ではありません。',
    addValue: "値を追加",
    showMore: (count) => `さらに表示 (残り ${formatNumber(count)})`,
    unchanged: "まだ何も変更されていません。",
    incomplete: "キーを入力し、印の付いた欄があれば修正してください。",
    duplicateKey: "このキーの項目はすでにあります。キーを変えれば両方とも残ります。",
    keyChangeNote:
      "キーは直接変更できないため、新しいキーでの追加と古い項目の削除を 1 つのトランザクションで行います。",
    request: "リクエスト",
  },
);
