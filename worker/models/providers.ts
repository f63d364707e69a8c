import { OpenAI } from "openai/client";
import type { Failure } from "../../shared/trace.ts";
import type { Settings } from "../env.ts";

export type ApiName = "chat" | "responses";

export interface Provider {
  /** What its settings begin with: `OPENAI`, or `PROVIDER_<NAME>`. */
  prefix: string;
  /** Never retries by itself. */
  client: OpenAI;
  api: ApiName;
  host: string;
  /** Whether this is OpenAI's own address. */
  isOpenAi: boolean;
  /** Replaces the usual idle deadline, for a model that is slow to start. */
  idleMs?: number;
  /** What no failure's message may hold. */
  secrets: string[];
}

export type ResolvedProvider = { ok: true; provider: Provider } | { ok: false; error: Failure };

type Prefix = "OPENAI" | `PROVIDER_${string}`;

const OPENAI_ADDRESS = "https://api.openai.com/v1";
const API_NAMES = new Map<string, ApiName>([
  ["chat", "chat"],
  ["completions", "chat"],
  ["chatcompletions", "chat"],
  ["responses", "responses"],
]);

/** Keyed by the settings' values, so it holds one entry for each provider that is set up. */
const providers = new Map<string, Provider>();

/** The provider of that name, or the default one. */
export function resolveProvider(settings: Settings, name?: string): ResolvedProvider {
  const prefix = prefixOf(settings, name);
  const key = readSetting(settings, `${prefix}_API_KEY`);
  const apiSetting = readSetting(settings, `${prefix}_API`);
  const idle = readSetting(settings, `${prefix}_IDLE_SECONDS`);
  // Any other provider's key would go to OpenAI if its address had a default.
  const hasDefaultAddress = prefix === "OPENAI" || prefix === "PROVIDER_OPENAI";
  const address = readSetting(settings, `${prefix}_BASE_URL`) ?? (hasDefaultAddress ? OPENAI_ADDRESS : "");

  const identity = JSON.stringify([prefix, address, key, apiSetting, idle]);
  const known = providers.get(identity);
  if (known) return { ok: true, provider: known };

  if (!address) return notSetUp(`Set ${prefix}_BASE_URL, and ${prefix}_API_KEY if it needs a key.`);
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    return notSetUp(`${prefix}_BASE_URL must be an http or https address with no user name or password.`);
  }
  const isOpenAi = /(^|\.)api\.openai\.com$/.test(url.hostname);
  if (isOpenAi && !key) return notSetUp(`Set ${prefix}_API_KEY, or ${prefix}_BASE_URL for another server.`);
  if (key && /[^ -~]/.test(key)) return notSetUp(`${prefix}_API_KEY holds a character that no key has.`);
  const usualApi = isOpenAi ? "responses" : "chat";
  const api = apiSetting ? API_NAMES.get(apiSetting.toLowerCase().replace(/[^a-z]/g, "")) : usualApi;
  if (!api) return notSetUp(`${prefix}_API must be "chat" or "responses".`);
  const idleMs = idle ? Number(idle) * 1000 : undefined;
  if (idleMs !== undefined && !(idleMs > 0))
    return notSetUp(`${prefix}_IDLE_SECONDS must be a number above 0.`);

  const secrets = [key ?? "", ...url.searchParams.values()];
  const provider = {
    prefix,
    client: createClient(url, key),
    api,
    host: url.hostname,
    isOpenAi,
    idleMs,
    secrets,
  };
  providers.set(identity, provider);
  return { ok: true, provider };
}

export function readSetting(settings: Settings, name: keyof Settings): string | undefined {
  // A variable in wrangler.toml may be a number.
  return String(settings[name] ?? "").trim() || undefined;
}

export function notSetUp(message: string): { ok: false; error: Failure } {
  return { ok: false, error: { code: "no_provider", message } };
}

function prefixOf(settings: Settings, name: string | undefined): Prefix {
  const prefix = `PROVIDER_${(name?.trim() || "default").toUpperCase().replace(/[^A-Z0-9]/g, "_")}` as const;
  if (prefix === "PROVIDER_DEFAULT") return "OPENAI";
  if (prefix !== "PROVIDER_OPENAI") return prefix;
  return readSetting(settings, `${prefix}_API_KEY`) || readSetting(settings, `${prefix}_BASE_URL`)
    ? prefix
    : "OPENAI";
}

function createClient(url: URL, key: string | undefined): OpenAI {
  // People paste the endpoint's whole address, which the SDK would add to again.
  url.pathname = url.pathname.replace(/\/(chat\/completions|responses)\/?$/, "");
  // Each option is given, because the SDK fills a missing one from the default provider's settings.
  return new OpenAI({
    baseURL: url.href,
    apiKey: key ?? "unused",
    defaultHeaders: key ? undefined : { Authorization: null },
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
    // Looked up at each call, so that a wrapper installed later sees it.
    fetch: (input, init) => fetch(input, init),
  });
}
