import { defineCatalogue, formatCount } from "./catalogue.ts";
import { formatNumber as n } from "./format.ts";

export const expiryStrings = defineCatalogue(
  {
    badge: "Expired",
    expiredCount: (count: number) => `${formatCount(count, "expired item")}.`,
    explanation: "DynamoDB keeps an expired item readable until TTL deletes it, often days later.",
    howToFilter: "How to filter out expired items",
    filterParameters: (attribute: string) =>
      `Add this filter, where #ttl names "${attribute}" and :now is the current time in epoch seconds:`,
    howToRemove: (stepLabel: string) =>
      `To remove one here, delete it, or pause the clock under Engine and step it by ${stepLabel}.`,
    stepHours: (hours: number) => `+${n(hours)} h`,
  },
  {
    badge: "期限切れ",
    expiredCount: (count) => `期限切れの項目が ${n(count)} 件あります。`,
    explanation: "DynamoDB では、期限切れの項目も TTL が削除するまで読み取れます。削除は数日後になることもあります。",
    howToFilter: "結果から除くには",
    filterParameters: (attribute) =>
      `次のフィルターを追加します。#ttl は「${attribute}」、:now は現在時刻 (エポック秒) です。`,
    howToRemove: (stepLabel) =>
      `ここで消すには、項目を削除するか、「エンジン」で時計を止めて「${stepLabel}」で進めます。`,
    stepHours: (hours) => `+${n(hours)} 時間`,
  },
);
