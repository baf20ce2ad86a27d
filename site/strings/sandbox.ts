import { defineCatalogue } from "./catalogue.ts";

export const sandboxStrings = defineCatalogue(
  {
    newSandbox: "New sandbox",
    sandbox: "Sandbox",
    introduction:
      "A sandbox is a throwaway DynamoDB endpoint. Point the AWS CLI or your own application at it, and watch each request land on its partitions here.",
    copyOfPage: "Start with a copy of the tables on this page",
    uploadNote: "The copy is sent to this server.",
    create: "Create sandbox",
    creating: "Creating…",
    reopen: "Open my last sandbox",
    endpoint: "Endpoint",
    secret: "Anyone who has this address can read, change and delete the sandbox. Keep real data out of it.",
    tryIt: "Try it in a terminal. Any credentials will do.",
    expiresOn: (date: string) => `Ends on ${date}.`,
    expiryNote: (days: string) => `Each use moves the end to ${days} days later.`,
    usage: (used: string, limit: string, tables: number) => `${used} of ${limit} used, in up to ${tables} tables.`,
    copyLink: "Copy link to this view",
    download: "Download",
    delete: "Delete",
    confirmDelete:
      "Delete this sandbox and all its data? You cannot undo this. The hosting provider may keep a recovery copy for up to 30 days.",
    deletePermanently: "Delete sandbox",
    deleted: "The sandbox was deleted.",
    done: "Watch requests",
  },
  {
    newSandbox: "新しいサンドボックス",
    sandbox: "サンドボックス",
    introduction:
      "サンドボックスは使い捨ての DynamoDB エンドポイントです。AWS CLI やアプリケーションから接続すると、各リクエストがどのパーティションに届くかをここで確認できます。",
    copyOfPage: "このページのテーブルをコピーして始める",
    uploadNote: "コピーはこのサーバーに送信されます。",
    create: "サンドボックスを作成",
    creating: "作成中…",
    reopen: "前回のサンドボックスを開く",
    endpoint: "エンドポイント",
    secret: "このアドレスを知っている人は誰でも読み取り、変更、削除ができます。本番のデータは入れないでください。",
    tryIt: "ターミナルで試せます。認証情報は何でもかまいません。",
    expiresOn: (date) => `有効期限: ${date}。`,
    expiryNote: (days) => `使うたびに、期限はその ${days} 日後まで延びます。`,
    usage: (used, limit, tables) => `${limit} のうち ${used} を使用中 (テーブルは ${tables} 個まで)。`,
    copyLink: "この画面のリンクをコピー",
    download: "ダウンロード",
    delete: "削除",
    confirmDelete:
      "このサンドボックスとすべてのデータを削除しますか? この操作は元に戻せません。ホスティング事業者が復旧用のコピーを最長 30 日間保持する場合があります。",
    deletePermanently: "サンドボックスを削除",
    deleted: "サンドボックスを削除しました。",
    done: "リクエストを見る",
  },
);
