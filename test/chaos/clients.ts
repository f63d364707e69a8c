import { isDeepStrictEqual } from "node:util";
import { lastSeq } from "../../widget/session/state.ts";
import { createShelf } from "../../widget/storage.ts";
import type { Random } from "./random.ts";
import { openTab } from "./tab.ts";
import { REF } from "./upstream.ts";
import { check, type Invariant, type World } from "./world.ts";

const POLL_MS = 400;

/** Reading a transcript runs nothing, so with no tab open only the alarm can bring what this waits for. */
function watchStored(world: World, id: string) {
  const messages = [];
  async function look(test) {
    const path = `/api/conversations/${id}?after=${messages.at(-1)?.seq ?? 0}`;
    messages.push(...(await world.api("GET", path)).messages);
    return messages.findLast(test);
  }
  return (invariant: Invariant, what: string, test) =>
    world.until(invariant, what, () => look(test), POLL_MS);
}

/** A site's server, which talks through the HTTP API. */
export async function serverClient(world: World, flow: string, random: Random, user: string) {
  const { id } = await world.api("POST", `/api/flows/${flow}/conversations`, { user: { id: user } });
  const stored = watchStored(world, id);
  const heard = [];
  return {
    id,
    user,
    async say(refs: string[]) {
      for (const ref of refs) {
        const post = () => world.api("POST", `/api/conversations/${id}/messages`, { id: ref, text: ref });
        const copies = random.chance(0.1)
          ? [post(), world.pause(random.between(0, 200)).then(post)]
          : [post()];
        world.count("HTTP resends", copies.length - 1);
        const [first, ...others] = (await Promise.all(copies)).map(({ messages }) => messages);
        check(first.length > 1, "wrong answer", `The response to ${ref} holds no reply.`);
        for (const other of others)
          check(isDeepStrictEqual(other, first), "answered twice", `Two responses to ${ref} differ.`);
        heard.push(...first);
      }
    },
    expect: async (invariant: Invariant, what: string, test) =>
      heard.findLast(test) ?? stored(invariant, what, test),
    views: async () => [],
    expectForgotten() {},
    /** Everything that was acknowledged, and every reply, as the client got it. */
    heard,
    leave() {},
  };
}

/** A browser with one to three tabs, which its visitor opens, reloads and closes at any moment. */
export async function browserClient(world: World, flow: string, random: Random) {
  const saved = createShelf(undefined, flow);
  const open = () => openTab(world, flow, saved);
  const tabs = [open()];
  const { conversation: id } = await world.until("stuck", "a welcome", () => saved.read().anonymous);
  const stored = watchStored(world, id);
  /** What each closed tab showed last. */
  const closed = [];
  const heard = [];

  function close(tab) {
    tabs.splice(tabs.indexOf(tab), 1);
    closed.push({ ...tab.state(), wrongs: tab.wrongs });
    tab.close();
  }

  return {
    id,
    heard,
    async say(refs: string[]) {
      if (tabs.length === 0 || (tabs.length < 3 && random.chance(0.15))) tabs.push(open());
      const tab = random.pick(tabs);
      // Until then the widget has nowhere to keep what is typed.
      await world.until("stuck", "a tab's first welcome", () => tab.state().messages.length > 0);
      for (const ref of refs) tab.say(ref);

      const habit = random.weighted({ stays: 80, reloads: 8, leaves: 12 });
      if (habit === "reloads") {
        await world.pause(random.between(0, 30));
        close(tab);
        tabs.push(open());
        world.count("reloads");
      } else if (habit === "leaves") {
        await world.until(
          "stuck",
          `the acknowledgement of ${refs.join()}`,
          () => tab.state().outbox.length === 0,
        );
        while (tabs.length > 0) close(tabs[0]);
        world.count("turns left to finish unwatched", refs.length);
      }
    },
    async expect(invariant: Invariant, what: string, test) {
      if (tabs.length === 0) return stored(invariant, what, test);
      const tab = random.pick(tabs);
      const message = await world.until(invariant, what, () => tab.state().messages.findLast(test));
      heard.push(message);
      return message;
    },
    /** Stops the reply to `ref` once some of it shows. Gives whether it then asked for it again. */
    async stop(ref: string, mayRetry: boolean) {
      if (tabs.length === 0) tabs.push(open());
      const tab = random.pick(tabs);
      const isOver = ({ messages, presence }) => messages.some(({ text }) => text === ref) && !presence.busy;
      await tab.press("stop", ({ partial }) => partial?.text.includes(ref), isOver);
      const stopped = tab.state();
      if (!mayRetry || !stopped.presence.canRetry) return false;
      const isAnswered = (state) => isOver(state) && lastSeq(state) > lastSeq(stopped);
      await tab.press("retry", ({ presence }) => presence.canRetry, isAnswered);
      return true;
    },
    /** Every open tab drops the conversation. */
    async expectForgotten() {
      const isClear = (tab) => !tab.state().messages.some(({ text }) => REF.test(text));
      await world.until("erasure", "the tabs to drop it", () => tabs.every(isClear));
    },
    /** What each tab shows, once those that are open have caught up and loaded everything. */
    async views(newest: number) {
      if (tabs.length === 0) tabs.push(open());
      for (const tab of tabs) {
        await world.until("transcript", "a tab to show everything and fall idle", () => {
          tab.loadOlder();
          const { more, presence, partial, outbox } = tab.state();
          return lastSeq(tab.state()) >= newest && !more && !presence.busy && !partial && outbox.length === 0;
        });
      }
      return [...closed, ...tabs.map((tab) => ({ ...tab.state(), wrongs: tab.wrongs, isWhole: true }))];
    },
    leave() {
      while (tabs.length > 0) close(tabs[0]);
    },
  };
}
