import type { Status, Summary } from "../../../shared/conversation.ts";
import { NEWEST } from "../paging.ts";
import type { Tables } from "../schema.ts";
import { wordsOf } from "./words.ts";

export interface Filter {
  status?: Status;
  /** Every word of it must start a word of the id, the user or a message. */
  search?: string;
  after?: number;
}

type Row = { n: number; summary: string };

interface Query {
  columns?: string;
  from: string;
  /** The column that stands for `n`, and by which the rows can be read in order. */
  place?: string;
  where?: string;
  values?: string[];
}

/** A search first reads this many pages' worth of conversations. */
const SAMPLED_PAGES = 4;
const SMALLEST_SAMPLE = 200;
/** A word is rare if no more than this share of the sample has it. */
const RARE_SHARE = 0.02;

/** Those of a list of words that start none of a conversation's, pending or folded. */
const LACKED = `FROM json_each(?) WHERE NOT instr(conversations.words, ' ' || value)
  AND NOT instr(ifnull(search.words, ''), ' ' || value)`;
const WITH_FOLDED_WORDS = "LEFT JOIN search ON search.rowid = n";

/** The newest conversations that pass a filter, each with its cursor. */
export function find(tables: Tables, filter: Filter, limit: number): { n: number; summary: Summary }[] {
  const rows = filter.search?.trim()
    ? searchFor(tables, filter, wordsOf(filter.search), limit)
    : select(tables, filter, { from: "conversations" }, limit);
  return rows.map(({ n, summary }) => ({ n, summary: JSON.parse(summary) as Summary }));
}

/**
 * FTS5 gathers every match of a prefix before it gives the first, so a common word is slow there.
 * The newest conversations either fill the page, or show which words are worth asking the index for.
 */
function searchFor(tables: Tables, filter: Filter, words: string[], limit: number): Row[] {
  if (words.length === 0) return [];
  const all = JSON.stringify(words);
  const size = Math.max(SMALLEST_SAMPLE, SAMPLED_PAGES * limit);
  const sampling = {
    columns: `n, summary, (SELECT json_group_array(value) ${LACKED}) AS lacked`,
    from: `conversations ${WITH_FOLDED_WORDS}`,
    values: [all],
  };
  const sample = select<Row & { lacked: string }>(tables, filter, sampling, size);
  const newest = sample.filter(({ lacked }) => lacked === "[]");
  if (newest.length >= limit || sample.length < size) return newest.slice(0, limit);

  // A word holds only letters and digits, so its quotes cannot be escaped, here or in JSON.
  const holders = (word: string) => sample.filter(({ lacked }) => !lacked.includes(`"${word}"`)).length;
  const rare = words.filter((word) => holders(word) <= size * RARE_SHARE);
  const match = (rare.length > 0 ? rare : words).map((word) => `"${word}"*`).join(" ");
  const folded = {
    from: "search CROSS JOIN conversations ON n = search.rowid",
    place: "search.rowid",
    where: `search MATCH ? AND NOT pending AND NOT EXISTS (SELECT 1 ${LACKED})`,
    values: [match, all],
  };
  const pending = {
    from: `conversations INDEXED BY by_pending ${WITH_FOLDED_WORDS}`,
    where: `pending AND NOT EXISTS (SELECT 1 ${LACKED})`,
    values: [all],
  };
  const rest = { ...filter, after: sample.at(-1)?.n };
  const older = [folded, pending].flatMap((query) => select(tables, rest, query, limit - newest.length));
  return [...newest, ...older.sort((a, b) => b.n - a.n)].slice(0, limit);
}

function select<Found extends Row = Row>(
  tables: Tables,
  { status, after = NEWEST }: Filter,
  { columns = "n, summary", from, place = "n", where = "TRUE", values = [] }: Query,
  limit: number,
): Found[] {
  return tables.read<Found>(
    `SELECT ${columns} FROM ${from} WHERE ${where} AND ${place} < ? ${status ? "AND status = ?" : ""}
     ORDER BY ${place} DESC LIMIT ?`,
    ...values,
    after,
    ...(status ? [status] : []),
    limit,
  );
}
