// The download sizes of the two files that have a size limit.
import { readdirSync, readFileSync } from "node:fs";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { formatNumber, printTable } from "./report.mjs";

function formatKilobytes(byteCount) {
  const kilobytes = byteCount / 1000;
  return kilobytes < 100 ? formatNumber(kilobytes) : Math.round(kilobytes).toLocaleString("en");
}

const readBuiltFile = (path) => readFileSync(new URL(`../dist/${path}`, import.meta.url));

export function runBenchmark() {
  const assets = readdirSync(new URL("../dist/site/assets", import.meta.url));
  const brotliEngine = readBuiltFile(`site/assets/${assets.find((name) => /^engine-.*\.br$/.test(name))}`);
  const rows = ["engine.wasm", "snippet.js"].map((name) => {
    const bytes = readBuiltFile(name);
    const brotli = name === "engine.wasm" ? brotliEngine : brotliCompressSync(bytes);
    return [name, ...[bytes, gzipSync(bytes, { level: 9 }), brotli].map(({ length }) => formatKilobytes(length))];
  });
  printTable("Downloads, in KB of 1,000 bytes", ["File", "As built", "gzip", "Brotli"], rows);
}
