import { defineCatalogue } from "./catalogue.ts";

/** The strings of a snippet that only its runtime needs. */
export const snippetOutputStrings = defineCatalogue(
  {
    clock: (seconds: string) => `Simulated clock, stopped at ${seconds} s`,
    noRequest: "No request was sent.",
    rootPrompts: "A command after # is a comment. If # is the prompt of a root shell, replace it with $.",
    output: "Output",
    needsRun: "Its data comes from JavaScript, so press Run first.",
    noPartiql: "This request has no equivalent in PartiQL.",
  },
  {
    clock: (seconds) => `仮想の時計は ${seconds} 秒で停止中`,
    noRequest: "リクエストは送信していません。",
    rootPrompts: "# の後のコマンドはコメントです。# が root シェルのプロンプトなら、$ に置き換えてください。",
    output: "出力",
    needsRun: "データを JavaScript で用意するため、先に「実行」を押してください。",
    noPartiql: "このリクエストは PartiQL では書けません。",
  },
);
