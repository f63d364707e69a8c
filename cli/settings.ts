import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { parseEnv } from "node:util";
import { appendLine, keepOutOfGit, readText } from "./files.ts";

export const LOCAL_FILE = ".dev.vars";
/** Apart from the local file, so that neither a laptop's model address nor its token goes live. */
export const PRODUCTION_FILE = ".dev.vars.production";

export type Settings = Record<string, string>;

/** The names in worker/env.ts. The rest of the environment never reaches the Worker. */
export function isSetting(name: string): boolean {
  return /^((ADMIN|OPERATOR|SERVER)_TOKEN|(OPENAI|PROVIDER|SECRET|IDENTITY|EMBEDDING|WEBHOOK)_\w+)$/.test(
    name,
  );
}

/** An empty value counts as unset. */
function pick(values: NodeJS.Dict<string>, wanted: (name: string) => boolean): Settings {
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value && wanted(name) ? [[name, value]] : [])),
  );
}

export function readVars(file: string): Settings {
  return existsSync(file) ? pick(parseEnv(readText(file).replace(/\r\n?/g, "\n")), () => true) : {};
}

export function settingsIn(file: string): Settings {
  return pick(readVars(file), isSetting);
}

/** The names in a file that nothing reads, which are most often misspelt. */
export function strayNames(file: string): string[] {
  return Object.keys(readVars(file)).filter((name) => !isSetting(name) && !name.startsWith("TURNPIKE_"));
}

/** From the environment, then .dev.vars. */
export function localSettings(): Settings {
  return { ...settingsIn(LOCAL_FILE), ...pick(process.env, isSetting) };
}

/** Of two lines with one name, the later one counts. */
export function keepVar(file: string, name: string, value: string): void {
  keepOutOfGit(file);
  appendLine(file, `${name}=${value}`, 0o600);
}

/** 256 bits, in hexadecimal so that no shell or double click splits it. */
export function newToken(): string {
  return randomBytes(32).toString("hex");
}
