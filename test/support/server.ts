import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { bundleWorker } from "../../cli/local/bundle.ts";
import { readWorkerConfig } from "../../cli/local/config.ts";
import { launch } from "../../cli/local/launch.ts";
import { packaged } from "../../cli/package.ts";
import { trackWorkerd } from "./workerd-process.ts";

export const ADMIN_TOKEN = "admin-token";
export const OPERATOR_TOKEN = "operator-token";
export const SERVER_TOKEN = "server-token";
export const IDENTITY_SECRET = "an-identity-secret-of-32-letters";

interface ServerOptions {
  /** Added to the tokens above; `undefined` unsets one. Nothing comes from the environment or .dev.vars. */
  settings?: Record<string, string | undefined>;
  /** By default a temporary folder, which `stop` removes. */
  dataDir?: string;
  port?: number;
}

/** The real Worker in workerd, serving what `npm run build` last put in dist/public. */
export async function startServer({ settings, dataDir, port = 0 }: ServerOptions = {}) {
  await mkdir(packaged("dist/public"), { recursive: true });
  const data = dataDir ?? (await mkdtemp(join(tmpdir(), "turnpike-")));
  const modules = await bundleWorker((await readWorkerConfig()).main);
  const workerd = trackWorkerd();
  const logs: string[] = [];
  let current = { ADMIN_TOKEN, OPERATOR_TOKEN, SERVER_TOKEN, IDENTITY_SECRET, ...settings };

  const start = () =>
    workerd.run(launch, {
      port,
      modules,
      dataDir: data,
      settings: Object.fromEntries(Object.entries(current).filter(([, value]) => value !== undefined)),
      onLog(line) {
        logs.push(line);
        if (process.env.WORKER_LOGS) console.error(line);
      },
    });

  let worker = await start();
  const { url } = worker;
  port = Number(new URL(url).port);

  /** Ends workerd with SIGKILL, at once. It stays down until `restart`. */
  async function kill() {
    const running = worker;
    worker = undefined;
    workerd.child.kill("SIGKILL");
    await running?.stop();
  }

  /** Calls the API as the admin. A string or bytes go as they are, anything else as JSON. */
  async function api(method: string, path: string, body?: unknown, headers: Record<string, string> = {}) {
    const raw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const sent = new Headers({
      authorization: `Bearer ${current.ADMIN_TOKEN}`,
      "content-type": "application/json",
    });
    for (const [name, value] of Object.entries(headers)) sent.set(name, value);
    const response = await fetch(url + path, {
      method,
      headers: sent,
      body: raw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = text && response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  return {
    url,
    dataDir: data,
    /** What the Worker has logged. WORKER_LOGS=1 prints it too. */
    logs,
    /** workerd's process id. */
    get pid() {
      return workerd.child.pid;
    },
    api,
    kill,
    /** Publishes a flow, or throws with its problems. */
    async putFlow(id: string, flow: unknown) {
      const { status, body } = await api("PUT", `/api/flows/${id}`, flow);
      if (status >= 300) throw new Error(`Flow ${id} was refused with ${status}: ${JSON.stringify(body)}`);
      return body;
    },
    /** Kills workerd if it is running, then starts it on the same port and data. */
    async restart(changes: Pick<ServerOptions, "settings"> = {}) {
      await kill();
      current = { ...current, ...changes.settings };
      worker = await start();
    },
    stop: async () => {
      await kill();
      if (!dataDir) await rm(data, { recursive: true, force: true });
    },
  };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
