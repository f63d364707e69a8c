import { copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Option } from "commander";
import * as v from "valibot";
import { Client } from "./client.ts";
import { CommandError } from "./errors.ts";
import { readText } from "./files.ts";
import { LOCAL_FILE, localSettings, PRODUCTION_FILE, readVars } from "./settings.ts";

export const STATE_FOLDER = ".turnpike";
export const DEFAULT_PORT = 8787;

const DEV_FILE = join(STATE_FOLDER, "dev.json");
const DevSchema = v.object({ format: v.literal(1), url: v.string(), ledger: v.string() });

export interface Target {
  client: Client;
  /** The path of its ledger. */
  ledger: string;
}

export const urlOption = (help = "the server (default: TURNPIKE_URL, else the last turnpike dev here)") =>
  new Option("--url <address>", help);
export const productionOption = () =>
  new Option("--production", "the server that turnpike deploy set up").conflicts("url");

function makeStateFolder(): void {
  mkdirSync(STATE_FOLDER, { recursive: true });
  writeFileSync(join(STATE_FOLDER, ".gitignore"), "*\n");
}

/** Lets the other commands in this folder find the local server. */
export function rememberDevServer(url: string, ledger: string): void {
  makeStateFolder();
  writeFileSync(DEV_FILE, JSON.stringify({ format: 1, url, ledger }));
}

function lastDevServer() {
  if (!existsSync(DEV_FILE)) return undefined;
  const result = v.safeParse(v.pipe(v.string(), v.parseJson(), DevSchema), readText(DEV_FILE));
  return result.success ? result.output : undefined;
}

export function originOf(address: string): string {
  const url = URL.parse(address);
  if (url && /^https?:$/.test(url.protocol)) return url.origin;
  throw new CommandError("invalid_url", `"${address}" is not an address. Start it with https:// or http://.`);
}

const ledgerOf = (url: string) =>
  join(STATE_FOLDER, "servers", `${encodeURIComponent(new URL(url).host)}.json`);

/** One Worker may answer at several addresses, and what is known of it holds at each. */
export function carryLedger(from: string, to: string): void {
  if (from !== to && existsSync(ledgerOf(from))) copyFileSync(ledgerOf(from), ledgerOf(to));
}

export function targetAt(url: string, token: string): Target {
  makeStateFolder();
  const dev = lastDevServer();
  return { client: new Client(url, token), ledger: url === dev?.url ? dev.ledger : ledgerOf(url) };
}

export function findTarget(options: { url?: string; production?: boolean }): Target {
  const deployed = readVars(PRODUCTION_FILE);
  const address = options.production
    ? deployed.TURNPIKE_URL
    : (options.url ??
      (process.env.TURNPIKE_URL || readVars(LOCAL_FILE).TURNPIKE_URL) ??
      lastDevServer()?.url ??
      `http://127.0.0.1:${DEFAULT_PORT}`);
  if (address === undefined) {
    throw new CommandError(
      "not_deployed",
      `${PRODUCTION_FILE} has no TURNPIKE_URL. Run turnpike deploy, or use --url.`,
    );
  }
  const url = originOf(address);
  const isDeployed = url === URL.parse(deployed.TURNPIKE_URL ?? "")?.origin;
  const token = isDeployed ? process.env.ADMIN_TOKEN || deployed.ADMIN_TOKEN : localSettings().ADMIN_TOKEN;
  if (!token) {
    throw new CommandError(
      "no_token",
      `Set ADMIN_TOKEN to the token of ${url}, or start a server with turnpike dev.`,
    );
  }
  return targetAt(url, token);
}
