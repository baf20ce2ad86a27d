import type { Note } from "../../jsbridge/commands/index.ts";
import { type DiagnosticCode, diagnosticMessages } from "../../jsbridge/commands/index.ts";
import type { Inexpressible, Problem } from "../../jsbridge/contract/index.ts";
import { defineCatalogue } from "./catalogue.ts";

type MessageFormatters<Code extends string> = Record<Code, (subject: string, detail: string) => string>;

/** The English messages are shared with the errors of `db.run`. */
const englishDiagnostics: MessageFormatters<DiagnosticCode> = diagnosticMessages;

/** The second parameter names the CLI option or request member that defines the placeholders. */
const hints: MessageFormatters<Problem["hint"]> = {
  syntax: (text) => `DynamoDB cannot read on from ${text}.`,
  literal: (_, values) =>
    `An expression cannot hold a value. Write a placeholder such as :v, and give its value in ${values}.`,
  "reserved-word": (word, names) =>
    `${word} is a reserved word. Write #n in its place, and add {"#n": "${word}"} to ${names}.`,
  "undefined-name": (name, names) => `Say which attribute ${name} stands for in ${names}: {"${name}": "…"}.`,
  "undefined-value": (name, values) => `Give ${name} a value in ${values}: {"${name}": {"S": "…"}}.`,
  function: () =>
    "This function does not exist, or cannot be used here. In expressions, function names are lower case.",
  operand: () => "This is not a type or number of operands that the operator or function takes.",
  character: (text) =>
    `${text} is allowed only inside quotes: double quotes for a name, single quotes for a string. A comment starts with --.`,
  "single-quotes": (text) => `Write a string or a map's key in single quotes: '${text.replaceAll('"', "")}'.`,
  other: () => "",
};

const notes: MessageFormatters<Note["code"]> = {
  "query-failed": (cause) => `The request succeeded, but --query could not be applied to its reply (${cause}).`,
  "rounded-number": (name) =>
    `The reply has integers of more than 15 digits. After ${name}, they are compared and added with about 15 digits of precision.`,
  "ignored-pipe": (pipe) => `“${pipe}” was not run: the whole reply is shown.`,
  "first-page-capacity": (pages) =>
    `As in the AWS CLI, the reply's ConsumedCapacity is the first page's alone. The Capacity pane adds up all ${pages} pages.`,
  "paging-paused": () => "The AWS CLI would go on to fetch every page. Here it pauses after 1 MB.",
};

const inexpressible: MessageFormatters<Inexpressible["reason"]> = {
  operation: (name) => `PartiQL has no statement for ${name}.`,
  member: (name) => `A PartiQL statement has no way to say this request's ${name}.`,
  binary: () => "A PartiQL statement cannot hold a binary value.",
  construct: (what) => `PartiQL has nothing that does just what ${what} does here.`,
  overwrite: () => "PutItem replaces an existing item, and PartiQL's INSERT never does.",
  upsert: () => "UpdateItem creates a missing item, and PartiQL's UPDATE never does.",
  "keyed-scan": (key) => `PartiQL may run this as a Query instead of a Scan, because the filter fixes ${key}.`,
  "multi-attribute-key": (index) => `PartiQL cannot read ${index}, because that index has a multi-attribute key.`,
  "too-long": () => "A PartiQL statement can be 8,192 characters at most.",
  malformed: (text) => `The request is invalid at ${text}.`,
  "invalid-expression": (message) => `DynamoDB would reject this request. ${message}.`,
};

export const editorStrings = defineCatalogue(
  {
    request: "Request",
    completions: "Suggestions",
    position: (line: number, column: number) => `Line ${line}, column ${column}`,
    didYouMean: (name: string) => `Did you mean ${name}?`,
    partiqlReserved: (word: string) => `${word} is a reserved word. Put it in double quotes: "${word}".`,
    nonAsciiSpace: "This is a full-width or no-break space. Use a plain one.",
    keptInOtherMode: "Switch back to get the request again.",
    diagnostics: englishDiagnostics,
    hints,
    notes,
    inexpressible,
  },
  {
    request: "リクエスト",
    completions: "入力候補",
    position: (line, column) => `${line} 行 ${column} 列`,
    didYouMean: (name) => `${name} ではありませんか？`,
    partiqlReserved: (word) => `${word} は予約語です。"${word}" のように二重引用符で囲みます。`,
    nonAsciiSpace: "全角スペースまたはノーブレークスペースです。半角スペースにしてください。",
    keptInOtherMode: "元のモードに戻すと、リクエストも戻ります。",
    diagnostics: {
      "too-long": (limit) =>
        `テキストが ${limit} 文字を超えています。この量のデータはファイルからインポートしてください。`,
      "too-deep": (limit) => `値のネストが ${limit} 段を超えています。`,
      "unclosed-quote": (quote) => `この ${quote} が閉じられていません。`,
      "unclosed-heredoc": (marker) => `ヒアドキュメントを終える ${marker} の行がありません。`,
      "smart-quote": (quote) =>
        `${quote} はワープロやブログが使う装飾用の引用符です。半角の ' または " にしてください。`,
      "colour-code": () => "ここにターミナルの色指定コードがあります。色なしでコピーし直してください。",
      "full-width": (found, plain) => `${found} は全角文字です。半角の ${plain} にしてください。`,
      "missing-continuation": (flag) =>
        `${flag} から別のコマンドになっています。続きなら、前の行の末尾に \\ を付けてください。`,
      "quoted-continuation": () => "引用符の中では、そのまま次の行に続きます。この行末の文字を削除してください。",
      "unknown-command": (name) =>
        `${name} はここでは実行できません。aws dynamodb コマンド、PartiQL ステートメント、またはオペレーション名と JSON を書いてください。`,
      "shell-syntax": (found) => `${found} には本物のシェルが必要です。値の一部なら、値を引用符で囲んでください。`,
      placeholder: (found) => `${found} は仮の表記です。実際の値に置き換えてください。`,
      substitution: () =>
        "これを実行するシェルはありません。結果を直接書くか、文字のまま使うなら単一引用符で囲んでください。",
      "undefined-variable": (name) =>
        `変数 ${name} に値がありません。前の行で設定するか、文字のまま使うなら単一引用符で囲んでください。`,
      "credential-variable": (name) =>
        `${name} は認証情報なので、実行をまたいで保持されません。Dynascope に認証情報は不要です。`,
      "needs-run": () => "このコマンドを実行するまで、リクエストの内容は決まりません。",
      "piped-output": (name) =>
        `${name} はここでは実行できないため、出力がわかりません。--query と --output text を使ってください。`,
      "bad-arithmetic": (expression) => `${expression} は計算できません。整数と + - * / % を使ってください。`,
      "incomplete-loop": (keyword) =>
        `このループには ${keyword} がありません。for NAME in …; do …; done の形で書いてください。`,
      "too-many-iterations": (limit) =>
        `ループは合計 ${limit} 回までです。この量のデータはファイルからインポートしてください。`,
      javascript: () =>
        "これは JavaScript です。db.run は JavaScript を実行しません。プレイグラウンドの JavaScript モードで実行するか、自分のクライアントに db.sdkConfig を渡してください。",
      "node-command": (path) =>
        `ここでは Node.js を起動できません。${path} のコード自体を、プレイグラウンドかスニペットで JavaScript として実行してください。`,
      "other-language": (name, setup) =>
        `これは ${name} のコードで、ここでは実行できません。dynascope serve を起動し、${setup} でクライアントを作成して、http://localhost:8000/#/explore?attach=/ を開くとリクエストを観察できます。`,
      "missing-file": (name) =>
        `ファイル ${name} がありません。内容を指定するか、先に cat > ${name} <<EOF で作成してください。`,
      "not-utf8": (name) =>
        `ファイル ${name} は UTF-8 のテキストではありません。UTF-8 で保存するか、B@=fileb:// でバイト列として読み込んでください。`,
      "ambiguous-request": (names) =>
        `このリクエストは ${names} のどれにも当てはまります。前にオペレーション名を書いてください。`,
      "not-constant": (name) =>
        `${name} の評価には JavaScript の実行が必要です。値を直接書くか、文字列なら引用符で囲んでください。`,
      "unknown-choice": (value, flag) => `${flag} に ${value} は指定できません。`,
      "bad-query": (cause) => `JMESPath の式として正しくありません（${cause}）。`,
      "bad-yaml": (cause) => `YAML または JSON として正しくありません（${cause}）。`,
      "bad-set": () => "セットの要素は、文字列、数値、バイナリのどれか 1 種類にそろえてください。",
      "condition-on-batch": () => "--condition は項目が 1 件のときだけ使えます。",
      "needs-file-url": (path) => `AWS CLI でファイルを読むには、パスの前に file:// が必要です: file://${path}`,
      "unknown-service": (name) =>
        `実行できるのは aws dynamodb、aws dynamodbstreams、aws ddb だけです。aws ${name} は実行できません。`,
      "missing-operation": () => "aws dynamodb scan のように、続けてオペレーションを書いてください。",
      "unknown-operation": (name) => `DynamoDB に ${name} というオペレーションはありません。`,
      "unnamed-request": () => "Scan { … } のように、リクエストの前にオペレーション名を書いてください。",
      "unknown-flag": (flag, operation) => `${operation} に ${flag} というオプションはありません。`,
      "ambiguous-flag": (flag, matches) => `${flag} は ${matches} のどれか決められません。`,
      "unsupported-flag": (flag) => `${flag} はここでは使えません。`,
      "missing-flag": (flags, operation) => `${operation} には ${flags} が必要です。`,
      "missing-value": (flag) => `${flag} には値が必要です。`,
      "switch-value": (flag) => `${flag} は値を取りません。単独で書くか、逆の意味なら --no- を付けた形にしてください。`,
      "stray-value": (value) =>
        `${value} はどのオプションの値でもありません。スペースを含む値は引用符で囲んでください。`,
      "paging-conflict": (flag, cause) => `${flag} には自動ページ分割が必要ですが、${cause} で無効になっています。`,
      "bad-token": () => "このオペレーションが返した NextToken ではありません。",
      expected: (expected, found) => `ここには ${expected} が必要ですが、${found} があります。`,
      "cut-short": (expected) => `${expected} が続くはずの位置で値が終わっています。`,
      "trailing-comma": () => "このカンマの後に何もありません。削除してください。",
      "trailing-text": (found) => `値は ${found} の前で完結しています。括弧の対応を確認してください。`,
      "unquoted-json": () =>
        "JSON の名前と文字列には二重引用符が必要です。コマンドラインでは、シェルに取り除かれないよう JSON 全体を '…' で囲んでください。",
      "broken-string": () => "この JSON 文字列が行内で閉じられていません。改行は \\n、タブは \\t と書きます。",
      "bad-escape": (found) => `JSON に ${found} というエスケープはありません。バックスラッシュは \\\\ と書きます。`,
      "duplicate-key": (key) => `${key} が 2 回あります。リストの要素はカンマではなくスペースで区切ってください。`,
      "unknown-member": (name, owner) => `${owner} に ${name} というメンバーはありません。`,
      "missing-member": (names, owner) => `${owner} には ${names} が必要です。`,
      "untyped-value": (name) => `${name} には {"S": "text"} や {"N": "42"} のようにデータ型記述子が必要です。`,
      "needs-string": (name) => `${name} は文字列で指定します。数値も {"N": "42"} のように引用符で囲みます。`,
      "needs-integer": (name) => `${name} は整数で指定します。`,
      "needs-timestamp": (name) => `${name} は 2027-01-31T09:30:00Z のような日時か、1970 年からの秒数で指定します。`,
      "needs-positive": (name) => `${name} は 1 以上で指定します。`,
      "needs-boolean": (name) => `${name} は true または false で指定します。`,
      "needs-list": (name) => `${name} はリスト [ … ] で指定します。`,
      "needs-object": (name) => `${name} はオブジェクト { … } で指定します。`,
    },
    hints: {
      syntax: (text) => `DynamoDB は ${text} から先を解釈できません。`,
      literal: (_, values) =>
        `式に値は直接書けません。:v のようなプレースホルダーを書き、値は式の属性値（${values}）で指定します。`,
      "reserved-word": (word, names) =>
        `${word} は予約語です。代わりに #n と書き、式の属性名（${names}）に {"#n": "${word}"} を追加します。`,
      "undefined-name": (name, names) => `${name} が表す属性を、式の属性名（${names}）で指定します: {"${name}": "…"}`,
      "undefined-value": (name, values) =>
        `${name} の値を、式の属性値（${values}）で指定します: {"${name}": {"S": "…"}}`,
      function: () => "この関数は存在しないか、ここでは使えません。式の関数名は小文字で書きます。",
      operand: () => "この演算子または関数が受け取れない型や個数のオペランドです。",
      character: (text) =>
        `${text} は引用符の中にしか書けません。名前は二重引用符、文字列は一重引用符で囲みます。コメントは -- で始めます。`,
      "single-quotes": (text) => `文字列やマップのキーは、'${text.replaceAll('"', "")}' のように一重引用符で囲みます。`,
      other: () => "",
    },
    notes: {
      "query-failed": (cause) =>
        `リクエストは成功しましたが、レスポンスに --query を適用できませんでした（${cause}）。`,
      "rounded-number": (name) =>
        `レスポンスに 15 桁を超える整数があります。${name} の後の比較や合計の精度は約 15 桁です。`,
      "ignored-pipe": (pipe) => `「${pipe}」は実行せず、レスポンス全体を表示しています。`,
      "first-page-capacity": (pages) =>
        `AWS CLI と同じく、レスポンスの ConsumedCapacity は最初のページの分だけです。キャパシティ欄は全 ${pages} ページの合計です。`,
      "paging-paused": () => "AWS CLI はすべてのページを続けて取得しますが、ここでは 1 MB で一時停止します。",
    },
    inexpressible: {
      operation: (name) => `PartiQL には ${name} に当たるステートメントがありません。`,
      member: (name) => `このリクエストの ${name} は、PartiQL ステートメントでは表せません。`,
      binary: () => "PartiQL ステートメントにバイナリ値は書けません。",
      construct: (what) => `ここでの ${what} と同じ動作をするものは PartiQL にありません。`,
      overwrite: () => "PutItem は既存の項目を置き換えますが、PartiQL の INSERT は置き換えません。",
      upsert: () => "UpdateItem は項目がなければ作成しますが、PartiQL の UPDATE は作成しません。",
      "keyed-scan": (key) =>
        `フィルターが ${key} を指定しているため、PartiQL では Scan ではなく Query になることがあります。`,
      "multi-attribute-key": (index) => `${index} は複数属性キーのインデックスなので、PartiQL では読み取れません。`,
      "too-long": () => "PartiQL ステートメントは 8,192 文字までです。",
      malformed: (text) => `リクエストの ${text} に誤りがあります。`,
      "invalid-expression": (message) => `DynamoDB はこのリクエストを拒否します（${message}）。`,
    },
  },
);
