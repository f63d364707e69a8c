import { readdirSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { packaged } from "../package.ts";

export const BUILT_WORKER = packaged("dist/worker");

/** The files that Wrangler uploads beside a script, by extension. */
export const MODULE_TYPES = new Map<string, "CompiledWasm" | "Data" | "Text">([
  [".wasm", "CompiledWasm"],
  [".bin", "Data"],
  [".txt", "Text"],
  [".html", "Text"],
  [".sql", "Text"],
]);

export type Modules = ReturnType<typeof asModules>;

/** A bundle's files as Miniflare takes them. The script comes first. */
export function asModules(files: { path: string; contents: Uint8Array }[]) {
  return files
    .map(({ path, contents }) => ({
      type: MODULE_TYPES.get(extname(path)) ?? ("ESModule" as const),
      path,
      contents,
    }))
    .toSorted((a, b) => Number(b.type === "ESModule") - Number(a.type === "ESModule"));
}

/** The Worker as the build left it. */
export function builtWorker(): Modules {
  const paths = readdirSync(BUILT_WORKER).map((name) => join(BUILT_WORKER, name));
  return asModules(paths.map((path) => ({ path, contents: readFileSync(path) })));
}
