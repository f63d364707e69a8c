import type { Random } from "./random.ts";
import { check, type World } from "./world.ts";

const GONE = { mayGive: ["conversation_not_found"] };

/** It can be neither read nor written to, and no list, search or inbox names it. */
export async function auditErased(world: World, { id, flow, refs }) {
  const path = `/api/conversations/${id}`;
  const answers = [
    await world.api("POST", `${path}/messages`, { text: "Anyone?" }, GONE),
    await world.api("GET", path, undefined, GONE),
    await world.api("GET", `${path}/trace`, undefined, GONE),
  ];
  for (const answer of answers) check(answer.error, "erasure", `It answered ${JSON.stringify(answer)}`);

  const list = `/api/flows/${flow}/conversations`;
  const places = {
    list: await world.pages(list, "conversations"),
    search: (await world.api("GET", `${list}?search=${refs[0]}`)).conversations,
    inbox: await world.pages("/api/inbox", "conversations"),
  };
  for (const [place, rows] of Object.entries(places))
    check(!rows.some((row) => row.id === id), "erasure", `It is still in the ${place}.`);
}

/** Erases a conversation during one more turn: an agent is writing, or the desk is asking for a person. */
export async function erase(world: World, chat, random: Random) {
  const path = `/api/conversations/${chat.id}`;
  const ref = `c${chat.number}t${chat.refs.length}`;
  chat.isErased = true;
  await Promise.all([
    world.api("POST", `${path}/messages`, { id: ref, text: ref }, GONE),
    world.api("POST", `${path}/events`, { id: ref, name: "paid" }, GONE),
    // A resend finds it gone already.
    world.pause(random.between(0, 120)).then(() => world.api("DELETE", path, undefined, GONE)),
  ]);
  await auditErased(world, chat);
  await chat.client.expectForgotten();
  world.count("erasures");
}
