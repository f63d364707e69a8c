/** Gives nothing once the limit is passed. It counts as it reads, since a Content-Length may be absent or wrong. */
export async function readAtMost(
  chunks: AsyncIterable<Uint8Array> | null | undefined,
  maxBytes: number,
): Promise<Uint8Array | undefined> {
  const read: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks ?? []) {
    if ((size += chunk.length) > maxBytes) return undefined;
    read.push(chunk);
  }
  return new Blob(read).bytes();
}
