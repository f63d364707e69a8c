import { LIMITS } from "../../../shared/limits.ts";
import { ToolError } from "../failure.ts";
import type { Send } from "../host.ts";
import type { Outgoing } from "./request.ts";

export interface Reply {
  status: number;
  type: string;
  text: string;
  /** The body went past the limit, and `text` is only its start. */
  isCut: boolean;
}

/** More than any API needs; past it, the server is going in circles. */
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

/** Follows redirects by hand, since the runtime would carry the secrets to any origin. */
export async function exchange(first: Outgoing, send: Send, signal: AbortSignal): Promise<Reply> {
  let outgoing = first;
  /** The status of the redirect with which the server answered a request that does work. */
  let takenWith: number | undefined;
  for (let redirects = 0; ; redirects++) {
    const { url, method, headers, body } = outgoing;
    const response = await send(new Request(url.href, { method, headers, body, signal, redirect: "manual" }));
    const { status } = response;
    const location = REDIRECTS.includes(status) ? response.headers.get("Location") : null;
    const isFailedSequel = takenWith !== undefined && status >= 400;
    if (location === null && !isFailedSequel) return readBounded(response);
    await response.body?.cancel();
    if (location === null) {
      // The last status alone would pass for a refusal, and the work would be asked for again.
      const message = `The server redirected the ${first.method} to a page that answered ${status}. It may have done the work.`;
      throw new ToolError("redirect", message, takenWith);
    }
    if (redirects === MAX_REDIRECTS) {
      throw new ToolError("redirect", `The server redirected more than ${MAX_REDIRECTS} times.`, status);
    }
    outgoing = redirect(outgoing, status, location);
    if (outgoing.method !== first.method) takenWith ??= status;
  }
}

function redirect(from: Outgoing, status: number, location: string): Outgoing {
  const url = URL.parse(location, from.url.href);
  if (url?.origin !== from.url.origin) {
    const message = `The server redirected to another origin. If you trust it, make it the tool's URL: ${location}`;
    throw new ToolError("redirect", message, status);
  }
  const becomesGet = status === 303 || (status < 303 && from.method === "POST");
  if (!becomesGet) return { ...from, url };
  const headers = new Headers(from.headers);
  headers.delete("Content-Type");
  return { ...from, url, headers, method: "GET", body: undefined };
}

/** Counts as it reads: a Content-Length may be absent, wrong, or that of the compressed body. */
async function readBounded({ status, headers, body }: Response): Promise<Reply> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    chunks.push(chunk);
    bytes += chunk.byteLength;
    if (bytes > LIMITS.toolResponseBytes) break;
  }
  const type = headers.get("Content-Type") ?? "";
  const text = decode(await new Blob(chunks).arrayBuffer(), type);
  return { status, type, text, isCut: bytes > LIMITS.toolResponseBytes };
}

/** UTF-8 comes first, since many servers that send it declare their platform's old default. */
function decode(bytes: ArrayBuffer, type: string): string {
  const text = new TextDecoder().decode(bytes);
  const charset = /charset="?([\w-]+)/i.exec(type)?.[1];
  try {
    return charset && /[\0\uFFFD]/.test(text) ? new TextDecoder(charset).decode(bytes) : text;
  } catch {
    return text;
  }
}
