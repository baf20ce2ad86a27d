/** Returns the path of the file of `bundle` that is named assets/NAME-HASH.EXTENSION. */
export function findAsset(bundle: object, name: string, extension: string): string {
  const path = Object.keys(bundle).find((file) => file.startsWith(`assets/${name}-`) && file.endsWith(`.${extension}`));
  if (!path) throw new Error(`The bundle has no file named assets/${name}-*.${extension}`);
  return path;
}

/** Returns the paths of the files that site/engine/compile.ts chooses between, and of its probe. */
export function findEngineFiles(bundle: object) {
  return {
    probe: findAsset(bundle, "probe", "wasm"),
    wasm: findAsset(bundle, "engine", "wasm"),
    gzip: findAsset(bundle, "engine", "bin"),
  };
}
