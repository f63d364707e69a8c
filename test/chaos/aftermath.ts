import { isDeepStrictEqual as isSame } from "node:util";
import { auditRecord, readRecord } from "./audit.ts";
import { auditErased } from "./erasure.ts";
import { check, type World } from "./world.ts";

const POLL_MS = 1_000;

/** Nothing more was said or sent after a conversation's end, and nothing was forgotten. */
async function auditAgain(world: World, chat) {
  const record = await readRecord(world, chat.id);
  auditRecord(world, chat, record);
  check(isSame(record.messages, chat.messages), "transcript", "It changed after its end.");
  if (chat.flow !== "till" || !chat.isServer) return;
  const start = () => world.api("POST", "/api/flows/till/conversations", { user: { id: chat.client.user } });
  const isRemembered = async () => (await start()).variables.latest === chat.refs.at(-1);
  await world.until("memory", "its last value to be remembered", isRemembered, POLL_MS);
  world.count("memories compared");
}

/** The list, the search index and the figures count everything once. */
async function auditIndex(world: World, flow: string, all) {
  const { kept: chats = [], erased = [] } = Object.groupBy(all, (chat) =>
    chat.isErased ? "erased" : "kept",
  );
  const path = `/api/flows/${flow}`;
  async function catchUp() {
    const listed = await world.pages(`${path}/conversations`, "conversations");
    const isCurrent = ({ id, refs, messages }) => {
      const row = listed.find((each) => each.id === id);
      return (
        row?.turns === refs.length &&
        row.lastMessage === refs.at(-1) &&
        row.seq > messages.at(-1).seq &&
        row.status === "open"
      );
    };
    return chats.every(isCurrent) && listed;
  }
  const listed = await world.until("index", "the list to catch up", catchUp, POLL_MS);
  check(
    new Set(listed.map(({ id }) => id)).size === listed.length,
    "index",
    "A conversation is listed twice.",
  );

  for (const { id, refs } of chats) {
    const found = await world.api("GET", `${path}/conversations?search=${refs[0]}+${refs.at(-1)}`);
    check(
      isSame(
        found.conversations.map((row) => row.id),
        [id],
      ),
      "index",
      `A search for ${refs[0]} fails.`,
    );
  }

  // A start whose answer was lost leaves a conversation with no turns, which may yet be reported.
  const { totals } = await world.api("GET", `${path}/figures`);
  const turns = listed.reduce((sum, row) => sum + row.turns, 0);
  // The figures keep as much of an erased conversation as had been reported.
  const erasedTurns = erased.reduce((sum, { refs }) => sum + refs.length + 1, 0);
  check(
    totals.turns >= turns && totals.turns <= turns + erasedTurns,
    "index",
    `The figures have ${totals.turns} turns, and the list ${turns}.`,
  );
  const later = await world.pages(`${path}/conversations`, "conversations");
  const isCountedOnce =
    totals.conversations >= listed.length && totals.conversations <= later.length + erased.length;
  check(
    isCountedOnce,
    "index",
    `The figures have ${totals.conversations} of ${listed.length} conversations.`,
  );
}

/** Once the faults are over, audits all that the run left behind. */
export async function auditAftermath(world: World) {
  const ended = world.chats.filter(({ messages }) => messages);
  // The index goes first, since reading a conversation might prompt what it should have done by itself.
  for (const [flow, chats] of Map.groupBy(ended, (chat) => chat.flow)) {
    await world.watch(
      () => `the index of ${flow}`,
      () => auditIndex(world, flow, chats),
    );
  }
  const isEmptied = async () => {
    const waiting = await world.pages("/api/inbox", "conversations");
    return ended.every((chat) => waiting.every(({ id }) => id !== chat.id));
  };
  await world.watch(
    () => "the inbox",
    () => world.until("inbox", "it to empty", isEmptied, POLL_MS),
  );
  for (const chat of ended) {
    await world.watch(
      () => `${chat.flow} conversation ${chat.number}, afterwards`,
      () => (chat.isErased ? auditErased : auditAgain)(world, chat),
    );
  }
}
