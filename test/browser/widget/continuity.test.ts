import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { createGate } from "../../support/model-server.ts";
import { startRelay } from "../../support/relay.ts";
import { assistant } from "./flows.ts";
import { signIn, STUB, useWorld } from "./support.ts";

const world = useWorld();
let relay;

beforeAll(async () => {
  relay = await startRelay({ port: Number(new URL(world.server.url).port) });
});
afterAll(() => relay.stop());

const sockets = () => [...relay.links].filter((link) => link.isSocket);
const cut = () => sockets().forEach((link) => link.cut());
const stall = () => sockets().forEach((link) => link.deafen());
const storage = (chat) => chat.page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));

describe("one transcript, each word once, one model call", () => {
  async function midReply() {
    const gates = [createGate(), createGate()];
    world.model.queue({ text: ["One two ", gates[0], "three four ", gates[1], "five."] });
    const chat = await world.openChat({ origin: relay.url });
    await chat.say("Count");
    await chat.expectTexts("Hello there.", "Count", "One two");

    async function expectRest(...tabs) {
      gates[0].release();
      for (const tab of tabs) await tab.expectTexts("Hello there.", "Count", "One two three four");
      gates[1].release();
      for (const tab of tabs) await tab.expectTexts("Hello there.", "Count", "One two three four five.");
      expect(world.model.requests).toHaveLength(1);
    }
    return { chat, expectRest };
  }

  test.each([
    ["a dropped socket", cut],
    ["a socket that stalls in silence", stall],
    ["a reload", (chat) => chat.page.reload()],
  ])("across %s", async (_, interrupt) => {
    const { chat, expectRest } = await midReply();
    await interrupt(chat);
    await expectRest(chat);
    expect(chat.sockets).toHaveLength(2);
  });

  test("in two tabs, which also start again together", async () => {
    const { chat, expectRest } = await midReply();
    const tab = await world.secondTab(chat);
    await tab.command("open");
    await expectRest(chat, tab);
    await tab.button("Options").click();
    await tab.button("Start again").click();
    for (const each of [tab, chat]) await each.expectTexts("Hello there.");
    expect(chat.conversation()).toBe(tab.conversation());
  });

  test("when a message arrived but its acknowledgement did not", async () => {
    world.model.queue("Once.");
    const chat = await world.openChat({ origin: relay.url });
    stall();
    await chat.say("Hi");
    await expect.poll(() => world.model.requests.length).toBe(1);
    cut();
    await chat.expectTexts("Hello there.", "Hi", "Once.");
    expect(world.model.requests).toHaveLength(1);
  });

  test.each([
    ["on return", (chat) => chat.page.context().setOffline(false)],
    [
      "from the next page",
      async (chat) => {
        const url = chat.page.url();
        await chat.page.goto("about:blank");
        await chat.page.context().setOffline(false);
        await chat.page.goto(url);
      },
    ],
  ])("for a message sent offline, delivered %s", async (_, comeBack) => {
    world.model.queue("Got it.");
    const chat = await world.openChat();
    await chat.page.context().setOffline(true);
    await chat.say("From the tunnel");
    await chat.log.getByText("Waiting to send").waitFor();
    await comeBack(chat);
    await chat.expectTexts("Hello there.", "From the tunnel", "Got it.");
    expect(world.model.requests).toHaveLength(1);
    expect(await storage(chat)).not.toContain("tunnel");
  });

  test("an erased conversation gives way to a new one, with what was written meanwhile", async () => {
    world.model.queue("Yes.");
    const chat = await world.openChat();
    const erased = chat.conversation();
    await chat.page.context().setOffline(true);
    await chat.say("Still there?");
    await chat.log.getByText("Waiting to send").waitFor();
    await chat.composer.fill("A draft");
    await world.server.api("DELETE", `/api/conversations/${erased}`);
    await chat.page.context().setOffline(false);
    await chat.expectTexts("Hello there.", "Still there?", "Yes.");
    expect(chat.conversation()).not.toBe(erased);
    expect(await chat.composer.inputValue()).toBe("A draft");
  });

  test("a conversation that is erased behind a closed panel is replaced only on opening", async () => {
    world.model.queue("Yes.");
    const chat = await world.openChat();
    await chat.say("Hi");
    await chat.expectTexts("Hello there.", "Hi", "Yes.");
    await chat.command("close");
    await world.server.api("DELETE", `/api/conversations/${chat.conversation()}`);
    await chat.page.getByText("Yes.").waitFor({ state: "detached" });
    // Timers fire in order, so one that would connect has had its turn.
    await chat.page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
    expect(await chat.page.locator(".row").count()).toBe(0);
    await chat.open();
    await chat.expectTexts("Hello there.");
  });

  test("after more was said than one frame holds, with no gap", async () => {
    world.model.respond("Noted.");
    const chat = await world.openChat();
    await chat.page.context().setOffline(true);
    await chat.page.getByText("Reconnecting…").waitFor();
    const notes = Array.from({ length: 40 }, (_, index) => `Note ${index}`);
    for (const text of notes)
      await world.server.api("POST", `/api/conversations/${chat.conversation()}/messages`, { text });
    await chat.page.context().setOffline(false);
    await chat.button("Earlier messages").dispatchEvent("click");
    await chat.expectTexts("Hello there.", ...notes.flatMap((note) => [note, "Noted."]));
    expect(await chat.button("Earlier messages").count()).toBe(0);
  });
});

describe("identity", () => {
  const greeter = {
    ...assistant,
    nodes: {
      ...assistant.nodes,
      hello: { ...assistant.nodes.hello, message: "Hello {{user.id|stranger}}, {{profile.plan|free}}." },
    },
  };

  async function chatAsAnn(options) {
    world.model.respond("Noted.");
    const chat = await world.visit({ flow: greeter, head: `<script>${STUB}</script>`, ...options });
    await chat.command("identify", await signIn("ann"));
    await chat.command("profile", { plan: "gold" });
    await chat.open();
    await chat.say("Ann's secret");
    await chat.expectTexts("Hello ann, gold.", "Ann's secret", "Noted.");
    await chat.settled();
    return chat;
  }

  test.each([
    ["another identity", async () => ["identify", await signIn("bob")], "Hello bob, free."],
    ["signing out", () => ["identify", null], "Hello stranger, free."],
    ["reset", () => ["reset"], "Hello stranger, free."],
  ])("%s leaves nothing of the first visitor's", async (_, call, greeting) => {
    const chat = await chatAsAnn();
    const ann = chat.received[0];
    expect(await storage(chat)).not.toMatch(/gold|eyJ|secret/);
    await chat.composer.fill("Ann's draft");
    await chat.command(...(await call()));
    await chat.expectTexts(greeting);
    expect(await chat.composer.inputValue()).toBe("");
    const left = (await chat.page.locator(".panel").innerHTML()) + (await storage(chat));
    for (const trace of ["Ann's", ann.conversation, ann.token]) expect(left).not.toContain(trace);
  });

  test.each([[["reset"]], [["identify", null]]])(
    "%j holds even if the chat never loads on that page",
    async (call) => {
      const chat = await chatAsAnn();
      await chat.page.route(/\/chat[-.][^/]*js/, (route) => route.abort());
      const failed = chat.page.waitForEvent("requestfailed");
      await chat.page.reload();
      await failed;
      await chat.command(...call);
      expect(await storage(chat)).not.toContain(chat.received[0].token);
    },
  );

  test("the next visitor at this browser gets neither the transcript nor what was left unsent", async () => {
    const chat = await chatAsAnn();
    const url = chat.page.url();
    await chat.page.context().setOffline(true);
    await chat.say("Ann's unsent");
    await chat.page.goto("about:blank");
    await chat.page.context().setOffline(false);
    const [sent, received] = [chat.sent.length, chat.received.length];
    await chat.page.goto(url);
    await chat.command("identify", await signIn("bob"));
    await chat.expectTexts("Hello bob, free.");
    expect(
      JSON.stringify([chat.sent.slice(sent), chat.received.slice(received)]) + (await storage(chat)),
    ).not.toContain("Ann's");
  });

  test("a page that identifies late gets its conversation back, and a fresh token keeps it", async () => {
    const chat = await chatAsAnn();
    const history = await chat.texts();
    await chat.page.reload();
    await chat.composer.waitFor();
    await chat.command("identify", await signIn("ann", "2h"));
    await chat.expectTexts(...history);

    // Even so late that an anonymous conversation has begun.
    await chat.page.reload();
    await chat.expectTexts("Hello stranger, free.");
    await chat.command("identify", await signIn("ann"));
    await chat.expectTexts(...history);
    const opened = chat.sockets.length;
    await chat.command("identify", await signIn("ann", "3h"));
    await chat.say("More");
    await chat.expectTexts(...history, "More", "Noted.");
    expect(chat.sockets).toHaveLength(opened);
  });

  test.each([
    ["an expired token", () => signIn("ann", "-1h")],
    ["a token under another key", () => signIn("ann", "1h", "not-the-secret-but-just-as-long!")],
  ])("%s opens nothing until a good one comes", async (_, token) => {
    const chat = await chatAsAnn();
    await chat.page.reload();
    await chat.page.evaluate(() => Turnpike("on", "error", (error) => (window.code = error.code)));
    const received = chat.received.length;
    await chat.command("identify", await token());
    await chat.page.getByText("Please sign in to chat.").waitFor();
    expect(await chat.page.evaluate(() => window.code)).toBe("identity_invalid");
    expect(await chat.texts()).toEqual([]);
    expect(JSON.stringify(chat.received.slice(received))).not.toContain("secret");
    await chat.command("identify", await signIn("ann"));
    await chat.log.getByText("Ann's secret").waitFor();
  });

  test("another visitor's conversation id opens nothing", async () => {
    world.model.respond("Noted.");
    const ann = await world.openChat();
    await ann.say("Ann's secret");
    await ann.log.getByText("Noted.").waitFor();

    const other = await world.openChat({ flow: ann.flow });
    await other.settled();
    await other.page.evaluate(
      ([own, theirs]) => {
        const key = localStorage.key(0);
        localStorage[key] = localStorage[key].replace(own, theirs);
      },
      [other.conversation(), ann.conversation()],
    );
    await other.page.reload();
    await other.expectTexts("Hello there.");
    expect(other.received.some((frame) => frame.code === "conversation_not_found")).toBe(true);
    expect(JSON.stringify(other.received)).not.toContain("secret");
  });

  test("two tabs under two identities do not fight over the conversation", async () => {
    const chat = await chatAsAnn();
    const tab = await world.secondTab(chat);
    await tab.command("identify", await signIn("bob"));
    await tab.command("open");
    await tab.expectTexts("Hello bob, free.");
    await chat.expectTexts();
    await tab.say("Bob here");
    await tab.expectTexts("Hello bob, free.", "Bob here", "Noted.");
    expect(JSON.stringify(chat.received)).not.toContain("bob");
    expect(tab.received.filter((frame) => frame.token)).toHaveLength(1);
  });
});
