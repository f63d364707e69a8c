import { isWebUrl, KNOWLEDGE_LIMITS } from "../../../shared/api/knowledge.ts";
import { readAtMost } from "../../bytes.ts";
import type { File } from "../formats/index.ts";
import { overLimit, Refusal } from "../refusal.ts";

const REDIRECTS = 5;
const GZIP_START = [0x1f, 0x8b];
const HEADERS = {
  "User-Agent": "Turnpike",
  Accept: "text/html, application/xml, text/markdown, application/pdf, */*;q=0.5",
};

/** Only the host that the owner named is ever fetched, whatever its sitemaps and redirects say. */
export function isOnSite(url: string, site: string): boolean {
  const host = (address: string) => new URL(address).host.replace(/^www\./, "");
  return isWebUrl(url) && host(url) === host(site);
}

const failed = (message: string) => new Refusal("fetch_failed", message);

/** `url` is where the redirects ended. */
export async function download(start: string): Promise<File & { url: string }> {
  const { pageSeconds } = KNOWLEDGE_LIMITS;
  const signal = AbortSignal.timeout(pageSeconds * 1000);
  try {
    const { url, response } = await follow(start, signal);
    const { pathname } = new URL(url);
    const contentType = response.headers.get("Content-Type");
    let bytes = await readLimited(response.body);
    // A .gz sitemap is a compressed file, which `fetch` opens only if the server calls that its encoding.
    if (pathname.endsWith(".gz") && GZIP_START.every((byte, at) => bytes[at] === byte)) {
      bytes = await readLimited(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
    }
    return { url, name: pathname, contentType, bytes };
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (signal.aborted) throw failed(`The page took more than ${pageSeconds} seconds.`);
    throw failed("The server could not be reached, or its answer was cut off or damaged.");
  }
}

async function follow(start: string, signal: AbortSignal): Promise<{ url: string; response: Response }> {
  let url = start;
  for (let redirects = 0; redirects <= REDIRECTS; redirects++) {
    const response = await fetch(url, { headers: HEADERS, redirect: "manual", signal });
    if (response.ok) return { url, response };
    await response.body?.cancel();
    const location = response.status < 400 && response.headers.get("Location");
    if (!location) throw failed(`The server answered with status ${response.status}.`);
    const target = new URL(location, url);
    if (!isOnSite(target.href, start)) {
      throw failed(`The page redirects to another site, ${target.host}. Add that address as a source.`);
    }
    url = target.href;
  }
  throw failed(`The page redirects more than ${REDIRECTS} times.`);
}

async function readLimited(body: ReadableStream | null): Promise<Uint8Array> {
  const { fileBytes } = KNOWLEDGE_LIMITS;
  const bytes = await readAtMost(body, fileBytes);
  if (!bytes) throw overLimit("The file", fileBytes, "bytes");
  return bytes;
}
