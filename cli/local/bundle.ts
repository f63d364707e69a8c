import { build } from "esbuild";
import { packaged } from "../package.ts";
import { asModules, MODULE_TYPES } from "./modules.ts";

/** The Worker, with `/health` held at 503 until the launcher, bound as LAUNCHER, has loaded everything. */
const entry = (main: string) => `
  import worker from ${JSON.stringify(main)};
  export * from ${JSON.stringify(main)};
  let ready = false;
  export default {
    ...worker,
    async fetch(request, env, context) {
      if (!ready && new URL(request.url).pathname.startsWith("/health")) {
        const answer = await env.LAUNCHER.fetch(request.url);
        if (!answer.ok) return answer;
        ready = true;
      }
      return worker.fetch(request, env, context);
    },
  };`;

/** Bundles the Worker in memory, with Wrangler's settings. */
export async function bundleWorker(main: string) {
  const { outputFiles } = await build({
    stdin: { contents: entry(main), resolveDir: packaged() },
    absWorkingDir: packaged(),
    outfile: "worker.js",
    write: false,
    bundle: true,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: Object.fromEntries(MODULE_TYPES.keys().map((extension) => [extension, "copy" as const])),
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "silent",
  });
  return asModules(outputFiles);
}
