import { defineCatalogue } from "./catalogue.ts";

export type TourName = keyof typeof tourTitles.en.tours;

export const tourTitles = defineCatalogue(
  {
    title: "See it happen",
    tours: {
      throttling: "Throttling",
      hotKey: "Hot key",
      staleReads: "Stale read",
      backfill: "Backfill",
      splits: "Split",
      backPressure: "GSI back-pressure",
      collectionLimit: "LSI size limit",
    },
  },
  {
    title: "動きを見る",
    tours: {
      throttling: "スロットリング",
      hotKey: "ホットキー",
      staleReads: "古い値",
      backfill: "バックフィル",
      splits: "分割",
      backPressure: "GSI のバックプレッシャー",
      collectionLimit: "LSI の上限",
    },
  },
);
