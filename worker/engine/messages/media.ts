import { type Json, type JsonObject, own, stringsIn } from "../../../shared/json.ts";
import type { Passage } from "../model.ts";
import { type Run, type Scene, updateFacts } from "../run.ts";
import { isWebUrl } from "./markdown.ts";

/** Bounds the stored list. The newest addresses stay, as they do in the model's history. */
const TRUSTED_CHARACTERS = 48_000;

export function isOwnPath(text: string): boolean {
  return /^\/(?![/\\])[^\s\\]*$/.test(text);
}

/** Each address in a text, with and without the punctuation that may follow it. */
export function urlsIn(text: string): string[] {
  if (isOwnPath(text)) return [text];
  const found = text.match(/https?:\/\/[^\s"'<>\\]+|(?<=\]\()\/[^\s)]+/gi) ?? [];
  return found.flatMap((url) => [url, url.replace(/[).,;:!?\]]{1,4}$/, "")]);
}

/** An address that a tool only echoed from its parameters or from a collected value is still the model's own. */
export function trustUrlsIn(run: Run, result: Json, params: JsonObject): void {
  const { trustedUrls, variables } = run.state.facts;
  const found = new Set(stringsIn(result).flatMap(urlsIn));
  if (found.size === 0) return;
  const collected = run.program.collectedVariables.map((name) => own(variables, name));
  const echoed = new Set(stringsIn([params, collected]).flatMap(urlsIn));
  const fresh = [...found].filter((url) => !echoed.has(url) && !trustedUrls.includes(url));
  if (fresh.length === 0) return;
  let characters = 0;
  const newest = [...fresh, ...trustedUrls].filter((url) => (characters += url.length) <= TRUSTED_CHARACTERS);
  updateFacts(run, { trustedUrls: newest });
}

function isListedHost(url: string, hosts: readonly string[]): boolean {
  const { host, hostname } = new URL(url);
  return hosts.some((written) => {
    const listed = written.toLowerCase().replace(/^https?:\/\/|\/.*$/g, "");
    return listed.startsWith("*.")
      ? hostname.endsWith(listed.slice(1))
      : listed === host || listed === hostname;
  });
}

/** Loading an address that the model made up could carry the conversation to a stranger. */
export function mayLoad(
  { program, state, mediaHosts }: Scene,
  url: string,
  passages: readonly Passage[],
): boolean {
  if (!isWebUrl(url) && !isOwnPath(url)) return false;
  if (program.urls.has(url) || state.facts.trustedUrls.includes(url)) return true;
  if (passages.some((passage) => passage.url === url || urlsIn(passage.text).includes(url))) return true;
  return isWebUrl(url) && isListedHost(url, mediaHosts);
}
