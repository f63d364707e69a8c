import type { Passage } from "../engine/model.ts";
import type { Env } from "../env.ts";
import { withDeadline } from "../runtime/deadline.ts";
import type { KnowledgePort } from "../runtime/ports.ts";
import { bestOf } from "./passages.ts";

/** A visitor is waiting, and a reply without passages beats no reply. */
const DEADLINE_MS = 3_000;

export function createKnowledgePort(env: Pick<Env, "KNOWLEDGE">): KnowledgePort {
  return {
    async search(bases, query, limit) {
      const searches = [...new Set(bases)].map((base) => env.KNOWLEDGE.getByName(base).search(query, limit));
      const found = await withDeadline(Promise.all(searches), DEADLINE_MS);
      // Every base scores from 0 to 1, so their passages can be compared.
      return bestOf(found.flat(), limit).map(withoutPrivateAddress);
    },
  };
}

/** A fetched page's id is `SOURCE:URL`, and a model or a message may repeat it to the visitor. */
function withoutPrivateAddress(passage: Passage): Passage {
  return passage.url ? passage : { ...passage, document: passage.document.replace(/:https?:\/\/.*/, "") };
}
