import { defineCatalogue } from "./catalogue.ts";

export const shellStrings = defineCatalogue(
  {
    tagline: "DynamoDB with the lid off",
    screens: "Screens",
    screen: { explore: "Explore", design: "Design", simulate: "Simulate", learn: "Learn" },
    menu: "Menu",
    otherLanguage: "日本語",
    toLight: "Switch to the light theme",
    toDark: "Switch to the dark theme",
    scratch: "Scratch database, not saved",
    leaveScratch: "Back to my workspace",
    renderFailed: "This screen could not be drawn. Your data is unharmed.",
    retry: "Try again",
    newRelease: "A new release of Dynascope is ready.",
    reload: "Reload",
  },
  {
    tagline: "中身の見える DynamoDB",
    screens: "画面",
    screen: { explore: "探索", design: "設計", simulate: "シミュレーション", learn: "学習" },
    menu: "メニュー",
    otherLanguage: "English",
    toLight: "ライトテーマに切り替える",
    toDark: "ダークテーマに切り替える",
    scratch: "一時的なデータベース (保存されません)",
    leaveScratch: "ワークスペースに戻る",
    renderFailed: "この画面を表示できませんでした。データには影響ありません。",
    retry: "再試行",
    newRelease: "Dynascope の新しいリリースを利用できます。",
    reload: "再読み込み",
  },
);
