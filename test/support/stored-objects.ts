import { evictDurableObject, runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect } from "vitest";
import { storedFormat } from "../../worker/objects/schema.ts";

const dumps = import.meta.glob("../fixtures/format-*/*.sql", {
  query: "?raw",
  import: "default",
  eager: true,
});

/** Fills new objects from a fixture's SQL, then sets their alarms. Gives their ids. */
export async function restore(fixture, objects) {
  const ids = {};
  const stubOf = (key) => env[objects[key].binding].get(ids[key]);
  // An id holds only in the installation that made it.
  for (const [key, { binding, name }] of Object.entries(objects)) {
    ids[key] = name ? env[binding].idFromName(name) : env[binding].newUniqueId();
  }
  for (const key of Object.keys(objects)) {
    const sql = Object.entries(objects).reduce(
      (text, [other, { id }]) => text.replaceAll(id, ids[other]),
      dumps[`../fixtures/${fixture}/${key}.sql`],
    );
    await runInDurableObject(stubOf(key), (_, { storage }) => {
      storage.sql.exec(sql);
      expect(storedFormat(storage)).toBe(1);
    });
    await evictDurableObject(stubOf(key));
  }
  for (const [key, { alarm }] of Object.entries(objects)) {
    if (alarm) await runInDurableObject(stubOf(key), (_, { storage }) => storage.setAlarm(alarm));
  }
  return ids;
}
