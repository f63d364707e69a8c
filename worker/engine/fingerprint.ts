import { isObject, type Json } from "../../shared/json.ts";

/** A 64-bit FNV-1a hash, which tells values apart in a few bytes. Key order is left out of it. */
export function fingerprint(value: Json): string {
  const sorted = (_: string, part: Json) =>
    isObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (const byte of new TextEncoder().encode(JSON.stringify(value, sorted))) {
    low = (low ^ byte) >>> 0;
    const product = low * 0x1b3;
    high = (high * 0x1b3 + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return `${high.toString(36)}-${low.toString(36)}`;
}
