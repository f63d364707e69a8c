import { enableCompileCache } from "node:module";
import { resolve } from "node:path";
import { CommandError, hasCode } from "../errors.ts";
import { packaged } from "../package.ts";
import { readWorkerConfig } from "./config.ts";
import { builtWorker, type Modules } from "./modules.ts";

export interface LaunchOptions {
  /** 0 takes a free one. */
  port: number;
  /** Without it, the data goes when the Worker stops. */
  dataDir?: string;
  settings: Record<string, string>;
  /** By default, the Worker as it was last built. */
  modules?: Modules;
  /** Runs once the Worker answers. `/health` is 503 until it has finished. */
  prepare?: (url: string) => Promise<void>;
  onLog: (line: string) => void;
}

export interface LocalWorker {
  url: string;
  stop: () => Promise<void>;
}

/** Runs the Worker and its static files in workerd, on loopback, with no proxy in front. */
export async function launch({
  port,
  dataDir,
  settings,
  modules = builtWorker(),
  prepare,
  onLog,
}: LaunchOptions): Promise<LocalWorker> {
  const { name, options } = await readWorkerConfig();
  // Miniflare is megabytes of script, which the commands that need no Worker never load.
  enableCompileCache();
  const { Miniflare, Response, convertV4MiniflareOptions } = await import("miniflare");
  let ready = false;
  const starting = { error: { code: "starting", message: "The flows are still being loaded." } };
  const miniflare = new Miniflare(
    convertV4MiniflareOptions({
      ...options,
      name,
      modules,
      modulesRoot: packaged(),
      host: "127.0.0.1",
      port,
      bindings: settings,
      serviceBindings: {
        LAUNCHER: () => (ready ? new Response() : Response.json(starting, { status: 503 })),
      },
      resourcePersistencePath: dataDir && resolve(dataDir),
      // Miniflare would otherwise ask Cloudflare for this machine's location.
      cf: false,
      logRequests: false,
      handleStructuredLogs: ({ message }: { message: string }) => onLog(message),
    }),
  );
  try {
    const url = (await miniflare.ready).origin;
    await prepare?.(url);
    ready = true;
    return { url, stop: () => miniflare.dispose() };
  } catch (error) {
    // After a failed start, this rejects with the same error.
    await miniflare.dispose().catch(() => {});
    if (!hasCode(error, "ERR_ADDRESS_IN_USE")) throw error;
    throw new CommandError(
      "port_in_use",
      `Port ${port} is in use. Stop what is using it, or choose another with --port.`,
    );
  }
}
