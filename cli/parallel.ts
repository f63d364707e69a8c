/** As many requests as a browser makes to one server at a time. */
const LANES = 6;

/**
 * Maps a few items at a time. After a failure it starts no more, and throws only once the rest have
 * settled, so that the ledger misses nothing that the server did.
 */
export async function inParallel<T, R>(items: readonly T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  const failures: unknown[] = [];
  const queue = items.entries();
  async function lane() {
    for (const [index, item] of queue) {
      if (failures.length > 0) return;
      results[index] = await work(item);
    }
  }
  await Promise.all(Array.from({ length: LANES }, () => lane().catch((error) => failures.push(error))));
  if (failures.length > 0) throw failures[0];
  return results;
}
