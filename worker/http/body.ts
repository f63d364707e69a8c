import { isTooDeep, type Json } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import { readAtMost } from "../bytes.ts";
import { ApiError } from "./errors.ts";

/** Reads a body, and stops as soon as it passes the limit, whatever its headers claim. */
export async function readBytes(request: Request, maxBytes: number): Promise<Uint8Array> {
  const isTooLarge = Number(request.headers.get("Content-Length")) > maxBytes;
  const bytes = isTooLarge ? undefined : await readAtMost(chunksOf(request), maxBytes);
  if (bytes) return bytes;
  throw new ApiError(
    413,
    "too_large",
    `The body is over the limit of ${maxBytes.toLocaleString("en")} bytes.`,
  );
}

/** Bounds on reading a refused body, past which the refusal goes out regardless. */
const DISCARD_BYTES = 32_000_000;
const DISCARD_MS = 500;

/** Answering in mid-upload breaks the connection, and the caller would see that in place of the refusal. */
export async function discardBody(request: Request): Promise<void> {
  if (!request.body || request.body.locked) return;
  const discard = async () => {
    let size = 0;
    for await (const chunk of chunksOf(request) ?? []) if ((size += chunk.length) > DISCARD_BYTES) return;
  };
  await Promise.race([discard().catch(() => {}), scheduler.wait(DISCARD_MS)]);
}

function chunksOf({ body }: Request): AsyncIterable<Uint8Array> | undefined {
  return body?.values({ preventCancel: true });
}

export function decodeText(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    throw new ApiError(400, "invalid_encoding", "The body is not UTF-8 text. Save it as UTF-8.");
  }
}

/** An empty body reads as `{}`. Content-Type is ignored, since curl calls everything a form. */
export function parseJson(text: string): unknown {
  if (text.trim() === "") return {};
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (error) {
    throw new ApiError(400, "invalid_json", `The body is not JSON: ${(error as Error).message}`);
  }
  if (isTooDeep(value)) {
    throw new ApiError(400, "too_deep", `The body is nested more than ${LIMITS.jsonDepth} levels deep.`);
  }
  return value;
}
