import { defineCatalogue } from "./catalogue.ts";

export const uiStrings = defineCatalogue(
  {
    close: "Close",
    cancel: "Cancel",
    copy: "Copy",
    copied: "Copied",
    copyFailed: "Copying was not allowed",
    loadFailed: "This part of the page could not be loaded.",
    reload: "Reload",
  },
  {
    close: "閉じる",
    cancel: "キャンセル",
    copy: "コピー",
    copied: "コピーしました",
    copyFailed: "コピーが許可されませんでした",
    loadFailed: "ページのこの部分を読み込めませんでした。",
    reload: "再読み込み",
  },
);
