import { auditChat } from "./audit.ts";
import { browserClient, serverClient } from "./clients.ts";
import { erase } from "./erasure.ts";
import { type Random, randomFor } from "./random.ts";
import type { World } from "./world.ts";

const opens = (words: string) => (message) => message.text.startsWith(`${words} `);

/** Agents apologise where the model fails, so an answer is known by its link and not by its words. */
async function answered({ client }, ref: string) {
  const { id } = await client.expect("message lost", `${ref} to be stored`, ({ text }) => text === ref);
  await client.expect("stuck", `an answer to ${ref}`, ({ answers }) => answers === id);
}

/** An event and an operator's commands, each sent twice now and then. */
async function servePerson(world: World, chat, ref: string, random: Random) {
  const path = `/api/conversations/${chat.id}`;
  async function post(route: string, body, options?) {
    const times = random.chance(0.2) ? 2 : 1;
    world.count("HTTP resends", times - 1);
    for (let sent = 0; sent < times; sent++) await world.api("POST", `${path}/${route}`, body, options);
  }
  await post("events", { id: ref, name: "paid" });
  await chat.client.expect("stuck", `the event of ${ref}`, opens(`Paid ${ref}`));
  const isListed = async () =>
    (await world.pages("/api/inbox", "conversations")).some(({ id }) => id === chat.id);
  const isAnnounced = () => world.upstream.announced.has(`${chat.id} ${chat.refs.length}`);
  await world.until("inbox", `the webhook to announce ${ref}`, isAnnounced);
  await world.until("inbox", `the inbox to list ${ref}`, isListed, 400);
  await post("operator", { action: "claim", operator: "Desk" });
  await post("operator", { action: "reply", operator: "Desk", id: `for-${ref}`, text: `Helped ${ref}` });
  await post("operator", { action: "handBack", operator: "Desk" }, { mayGive: ["not_claimed"] });
  await chat.client.expect("stuck", `the hand-back of ${ref}`, opens(`Back ${ref}`));
}

/** For each flow: its share of the conversations, their length, what follows an answer, and the share that is erased. */
const SCRIPTS = {
  agent: {
    weight: 50,
    turns: [3, 40],
    intents: { chat: 11, pay: 3, save: 2, log: 4 },
    bursts: true,
    erased: 0.25,
  },
  till: { weight: 20, turns: [3, 40], bursts: true },
  clock: {
    weight: 18,
    turns: [2, 8],
    after: (_world, chat, ref) => chat.client.expect("timer", `the timeout of ${ref}`, opens(`Over ${ref}`)),
  },
  desk: { weight: 12, turns: [1, 5], after: servePerson, erased: 0.5 },
};
const WEIGHTS = Object.fromEntries(Object.entries(SCRIPTS).map(([flow, { weight }]) => [flow, weight]));

/** The conversations of a run, which have exactly so many turns between them. */
export function planChats(seed: number, turns: number, longest: number) {
  const plans = [];
  for (let left = turns; left > 0; left -= plans.at(-1).turns) {
    const number = plans.length;
    const random = randomFor(seed, "plan", number);
    const flow = Object.keys(SCRIPTS)[number] ?? random.weighted(WEIGHTS);
    const length = Math.min(left, longest, random.between(...SCRIPTS[flow].turns));
    const isServer = random.chance(0.3);
    plans.push({ number, flow, turns: length, isServer, isDoomed: random.chance(SCRIPTS[flow].erased ?? 0) });
  }
  return plans;
}

/** Sends the next message or burst, waits for its answers, and gives its length. */
async function plainTurns(world: World, chat, random: Random) {
  const { intents = { "": 1 }, bursts, after } = SCRIPTS[chat.flow];
  const size = bursts && random.chance(0.2) ? random.between(2, 4) : 1;
  const refs = Array.from(
    { length: Math.min(size, chat.turns - chat.refs.length) },
    (_, index) => `c${chat.number}t${chat.refs.length + index}${random.weighted(intents)}`,
  );
  chat.refs.push(...refs);
  await chat.client.say(refs);
  for (const ref of refs) await answered(chat, ref);
  await after?.(world, chat, refs[0], random);
  return refs.length;
}

/** The visitor stops a slow reply, and may ask for it again. It may also have ended or failed by then. */
async function stoppedTurn(world: World, chat, random: Random) {
  const ref = `c${chat.number}t${chat.refs.length}stop`;
  chat.refs.push(ref);
  await chat.client.say([ref]);
  if (await chat.client.stop(ref, random.chance(0.6))) {
    chat.retried.add(ref);
    world.count("retries");
  }
  return 1;
}

async function talk(world: World, chat, random: Random) {
  while (chat.refs.length < chat.turns) {
    const stops = chat.flow === "agent" && !chat.isServer && random.chance(0.2);
    world.count("turns", await (stops ? stoppedTurn : plainTurns)(world, chat, random));
    await world.pause(random.between(0, 100));
  }
}

/** Holds one conversation from start to end, and audits it. */
export function visit(world: World, plan) {
  const random = randomFor(world.seed, "visitor", plan.number);
  const chat = { ...plan, refs: [], retried: new Set(), oldestEdition: world.edition };
  return world.watch(
    () => `${chat.flow} conversation ${chat.number} (${chat.id})`,
    async () => {
      const connect = chat.isServer ? serverClient : browserClient;
      chat.client = await connect(world, chat.flow, random, `user${chat.number}`);
      chat.id = chat.client.id;
      world.chats.push(chat);
      world.live.add(chat);
      try {
        await talk(world, chat, random);
        await auditChat(world, chat);
        if (chat.isDoomed) await erase(world, chat, random);
        world.count("conversations");
      } finally {
        world.live.delete(chat);
        chat.client.leave();
      }
    },
  );
}
