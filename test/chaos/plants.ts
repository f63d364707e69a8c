import type { Invariant } from "./world.ts";

interface Plant {
  /** What the run must report. */
  breaks: Invariant;
  edits: [RegExp, string][];
}

/** A session that wakes from storage without part of its state. */
const wakesWith = (change: string): Plant["edits"] => [
  [/(this\.program = program\d*;\s+this\.#state = )(state\d*);/, `$1$2.seq ? { ...$2, ${change} } : $2;`],
];

/** Bugs to plant in the bundled Worker, to show that the run finds each kind. */
export const PLANTS: Record<string, Plant> = {
  "loses-writes": {
    breaks: "message lost",
    edits: [
      [
        /this\.#sql = storage\d*\.sql;/,
        `$& try { this.#sql.exec("DELETE FROM journal WHERE seq >= (SELECT max(seq) FROM journal WHERE input NOT NULL)"); } catch {}`,
      ],
    ],
  },
  "forgets-ids": {
    breaks: "answered twice",
    edits: [
      [/CREATE UNIQUE INDEX inputs/, "CREATE INDEX inputs"],
      [/WHERE input = \?/, "WHERE 0 AND input = ?"],
    ],
  },
  "repeats-posts": {
    breaks: "sent twice",
    edits: [[/function isUnrepeatable\(\w+\) \{/, "$& return false;"]],
  },
  "forgets-once": { breaks: "sent twice", edits: wakesWith("facts: { ...$2.facts, spent: [] }") },
  "loses-timers": { breaks: "timer", edits: wakesWith("timers: { hooks: $2.timers.hooks }") },
  "never-recovers": {
    breaks: "stuck",
    edits: [[/function hasPendingEffects\(\w+\) \{/, "$& return false;"]],
  },
  "skips-on-resume": { breaks: "transcript", edits: [[/hello\.after \?\? 0/, "(hello.after ?? -3) + 3"]] },
  "stops-twice": { breaks: "answered twice", edits: [[/deliver\(.*, stopped: true \}\);/, "$& $&"]] },
  "keeps-erased": {
    breaks: "erasure",
    edits: [[/await env\d*\.CONVERSATION_INDEXES\.getByName\(.*\)\.remove\(.*\);/, ";"]],
  },
  "drops-reports": {
    breaks: "index",
    edits: [[/await index\d*\.reported\(summary\d*\.id\)/, "($& || 0) + 9"]],
  },
};

export function patchOf(name: string) {
  return (script: string) =>
    PLANTS[name].edits.reduce((text, [pattern, replacement]) => {
      if (!pattern.test(text))
        throw new Error(`The Worker no longer has ${pattern}: update "${name}" in plants.ts.`);
      return text.replace(pattern, replacement);
    }, script);
}
