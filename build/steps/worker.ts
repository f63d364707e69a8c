import { mkdir, rm, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { bundleWorker } from "../../cli/local/bundle.ts";
import { readWorkerConfig } from "../../cli/local/config.ts";
import { BUILT_WORKER } from "../../cli/local/modules.ts";

// The Worker imports what that step makes.
await import("./sandbox.ts");

// For the command's local runs: bundling takes longer than workerd does to start. Wrangler bundles its own.
const modules = await bundleWorker((await readWorkerConfig()).main);
await rm(BUILT_WORKER, { recursive: true, force: true });
await mkdir(BUILT_WORKER);
for (const { path, contents } of modules) await writeFile(join(BUILT_WORKER, basename(path)), contents);
