import { defineCatalogue } from "./catalogue.ts";

/** The names of the Simulate screen's undo steps. Each is a noun phrase, so that it can follow "Undo" and "Undid". */
export const scenarioStepStrings = defineCatalogue(
  {
    addLoad: (name: string) => `addition of simulated request “${name}”`,
    changeLoad: (name: string) => `change to simulated request “${name}”`,
    removeLoad: (name: string) => `removal of simulated request “${name}”`,
    addDesign: "addition of simulated design B",
    changeDesign: (letter: string) => `change to simulated design ${letter}`,
    removeDesign: (letter: string) => `removal of simulated design ${letter}`,
    changeDuration: "change to the simulated time",
    changeProductionCount: "change to the example’s production size",
    reset: "reset of the example scenario",
  },
  {
    addLoad: (name) => `シミュレーションのリクエスト「${name}」の追加`,
    changeLoad: (name) => `シミュレーションのリクエスト「${name}」の変更`,
    removeLoad: (name) => `シミュレーションのリクエスト「${name}」の削除`,
    addDesign: "シミュレーションの設計 B の追加",
    changeDesign: (letter) => `シミュレーションの設計 ${letter} の変更`,
    removeDesign: (letter) => `シミュレーションの設計 ${letter} の削除`,
    changeDuration: "シミュレーション時間の変更",
    changeProductionCount: "例の本番の項目数の変更",
    reset: "シナリオの例のリセット",
  },
);

export type ScenarioStepStrings = typeof scenarioStepStrings.en;
