import { defineCatalogue } from "./catalogue.ts";

export const faultNoteStrings = defineCatalogue(
  {
    title: (kind: string) => `Injected fault: ${kind}.`,
    results: {
      rejected: "The request itself did not cause it.",
      partial: "The rest is left for another request.",
      applied: "The write was applied, although the response is an error.",
    },
    partitions: {
      rejected: "The load on the partitions did not cause it.",
      partial: "Only the processed part is marked.",
      applied: "The write reached its partitions.",
    },
    capacity: {
      rejected: "What it rejected consumed nothing.",
      partial: "Only the processed part consumed capacity.",
      applied: "The write consumed its full capacity.",
    },
  },
  {
    title: (kind) => `注入した障害: ${kind}。`,
    results: {
      rejected: "リクエスト自体が原因ではありません。",
      partial: "残りは次のリクエストで処理します。",
      applied: "レスポンスはエラーですが、書き込みは適用されました。",
    },
    partitions: {
      rejected: "パーティションの過負荷が原因ではありません。",
      partial: "処理された部分だけを示しています。",
      applied: "書き込みはパーティションに届きました。",
    },
    capacity: {
      rejected: "拒否された部分はキャパシティを消費していません。",
      partial: "処理された部分だけがキャパシティを消費しました。",
      applied: "書き込みは通常どおりキャパシティを消費しました。",
    },
  },
);
