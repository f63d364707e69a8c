import { HEADER_NAME, MAX_TIMEOUT_SECONDS, MIN_TIMEOUT_SECONDS } from "../flow/tool.ts";
import { SPECIAL_KEYS } from "../json.ts";
import { type Credentials, isCredential, looksRandom } from "./credentials.ts";
import { ImportError } from "./error.ts";

/** What the parts of one request are imported with. */
export interface RequestContext {
  credentials: Credentials;
  /** Names its secrets. */
  service: string;
  /** Rewrites the source's templates as a flow's. */
  convert: (text: string) => string;
  note: (text: string) => void;
}

export interface Address {
  origin: string;
  path: string;
  query: [string, string][];
  /** `user:password`, where the URL had them. */
  login: string | undefined;
}

/** The runtime sets these for each call, and a copied value would be wrong for the next. */
const PER_CALL_HEADER =
  /^(?:accept-encoding|connection|content-length|expect|host|idempotency-key|if-modified-since|if-none-match|te|transfer-encoding)$/i;

/** These may look random, and are no keys. */
const PUBLIC_HEADER = /^(?:accept|content-|origin|referer|sec-|user-agent|baggage)|trace|(?:id|version)$/i;

/** Splits a URL by hand, because a parser would encode the braces of its templates. */
export function readAddress(url: string): Address {
  const [, scheme = "https", authority = "", path = "", search = ""] =
    /^(?:([a-z]+):\/\/)?([^/?#]*)([^?#]*)(?:\?([^#]*))?/i.exec(url.trim()) ?? [];
  if (!/^https?$/i.test(scheme)) throw new ImportError("Only http and https addresses can be called.");
  const at = authority.lastIndexOf("@");
  const host = authority.slice(at + 1);
  if (/[{}$%<>]/.test(host)) throw new ImportError("The URL's host is a variable. Write it in full.");
  if (!URL.canParse(`${scheme}://${host}`)) throw new ImportError("The URL is not a valid address.");
  return {
    origin: new URL(`${scheme}://${host}`).origin,
    path,
    query: [...new URLSearchParams(search)],
    login: at < 0 ? undefined : authority.slice(0, at),
  };
}

/** `api.stripe.com` is `stripe`. */
export function serviceOf({ origin }: Address): string {
  const labels = new URL(origin).hostname.split(".");
  const names = labels
    .slice(0, -1)
    .filter((label) => /^[a-z]/.test(label) && !/^(?:co|com|org)$/.test(label));
  return names.at(-1) ?? "api";
}

/** Webhooks and Telegram's bots carry their key in the path. */
export function importUrl(
  { origin, path }: Address,
  { credentials, service, convert }: RequestContext,
): string {
  const isWebhook = /hook/i.test(origin + path);
  const segments = path.split("/").map((segment) => {
    const [, bot = "", key = segment] = /^(bot)(\d+:[\w-]+)$/.exec(segment) ?? [];
    const isRandom = /^[\w-]{20,}$/.test(key) && (looksRandom(key) || /^[a-z]+$/i.test(key));
    return bot || (isWebhook && isRandom) || isCredential("", key)
      ? bot + credentials.secret(key, `${service}_url_key`, "the key in the URL's path")
      : convert(segment);
  });
  return origin + segments.join("/");
}

export function importValue(name: string, value: string, context: RequestContext): string {
  const { credentials, service, convert } = context;
  return isCredential(name, value) ? credentials.hide(service, name, value, convert) : convert(value);
}

export function importHeaders(
  headers: [string, string][],
  login: string | undefined,
  context: RequestContext,
): Record<string, string> {
  const { credentials, service, convert, note } = context;
  const kept = new Map<string, [string, string]>();
  if (login !== undefined) {
    const secret = credentials.secret(login, `${service}_basic_auth`, "the Base64 form of user:password");
    kept.set("authorization", ["Authorization", `Basic ${secret}`]);
  }
  for (const [name, value] of headers) {
    if (!HEADER_NAME.test(name) || SPECIAL_KEYS.includes(name))
      note("A header with no valid name was left out.");
    else if (PER_CALL_HEADER.test(name)) note(`The header ${name} was left out, since it differs by call.`);
    else {
      // A header's value is never a parameter, so one that could be a key is treated as one.
      const isKey = !PUBLIC_HEADER.test(name) && looksRandom(value);
      const text = isKey
        ? credentials.hide(service, name, value, convert)
        : importValue(name, value, context);
      const earlier = /^(?:authorization|content-type)$/i.test(name)
        ? undefined
        : kept.get(name.toLowerCase());
      const separator = /^cookie$/i.test(name) ? "; " : ", ";
      kept.set(name.toLowerCase(), [name, earlier ? earlier[1] + separator + text : text]);
    }
  }
  return Object.fromEntries(kept.values());
}

/** A repeated key's values become a list. */
export function groupPairs(pairs: [string, string][]): Record<string, string | string[]> {
  return Object.fromEntries(
    Array.from(
      Map.groupBy(pairs, ([key]) => key),
      ([key, group]) => [key, group.length > 1 ? group.map(([, value]) => value) : (group[0]?.[1] ?? "")],
    ),
  );
}

export function timeoutOf(seconds: number | undefined, note: (text: string) => void): number | undefined {
  if (seconds === undefined) return undefined;
  const allowed = Math.max(MIN_TIMEOUT_SECONDS, Math.min(seconds || Infinity, MAX_TIMEOUT_SECONDS));
  if (allowed !== seconds) note(`The timeout is now ${allowed} s, the nearest that a tool allows.`);
  return allowed;
}
