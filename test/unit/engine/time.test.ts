import { describe, expect, test } from "vitest";
import { agent, call, converse, end, flowOf, http, text } from "../../support/engine.ts";

const variables = { amount: { type: "number" }, role: text() };
const begin = (nodes, options) =>
  converse(flowOf(nodes, { variables, tools: { ping: http({ storeIn: "role" }) } }), options);
const waiting = (message, more) => ({ type: "say", message, wait: true, ...more });

describe("silence", () => {
  test("replays up to max, counts once more and goes quiet; writing resets it", () => {
    const chat = begin({
      a: waiting("There? {{system.silence_repeats}}", { silence: { seconds: 10, max: 2 } }),
    });
    expect([chat.pass(9), chat.pass(500)]).toEqual([[], ["There? 1", "There? 2"]]);
    expect(chat.state.visit.silences).toBe(3);
    expect([chat.say("Yes"), chat.pass(10)]).toEqual([["There? 0"], ["There? 1"]]);
  });

  test("checks if edges before replaying, on the last count too", () => {
    const edges = [{ if: { var: "system.silence_repeats", op: "gt", value: 3 }, to: "b" }];
    const chat = begin({ a: waiting("There?", { silence: { seconds: 1 }, edges }), b: end() });
    expect(chat.pass(60)).toEqual(["There?", "There?", "There?", "Bye."]);
  });

  test("an agent prompts again, which is not its response", () => {
    const chat = begin({
      a: agent({ silence: { seconds: 5 }, edges: [{ on: "response", to: "b" }] }),
      b: end(),
    });
    expect([chat.pass(5, "Still there?"), chat.node]).toEqual([["Still there?"], "a"]);
    expect(chat.requests[0].messages.at(-1).text).toContain("silent");
  });

  test("a button from before the replay still works", () => {
    const message = { text: "Go?", quickReplies: ["Go"] };
    const chat = begin({
      a: waiting(message, { silence: { seconds: 1 }, edges: [{ choice: "Go", to: "b" }] }),
      b: end(),
    });
    const replyTo = chat.last.id;
    chat.pass(1);
    expect(chat.send({ type: "message", id: "m", choice: "Go", replyTo })).toEqual(["Bye."]);
  });
});

describe("a timeout", () => {
  const timeout = (seconds, to = "late") => ({ on: "timeout", seconds, to });

  test("runs on through replays, and starts anew when the visitor writes", () => {
    const chat = begin({ a: waiting("Hi.", { silence: { seconds: 4 }, edges: [timeout(10)] }), late: end() });
    chat.pass(9);
    chat.say("Wait");
    expect([chat.pass(9), chat.pass(1)]).toEqual([["Hi.", "Hi."], ["Bye."]]);
  });

  test("belongs to one visit", () => {
    const chat = begin({
      a: waiting("A", { edges: [timeout(10), { to: "b" }] }),
      b: waiting("B"),
      late: end(),
    });
    chat.say("Go");
    expect([chat.pass(60), chat.node]).toEqual([[], "b"]);
  });

  test("that fell due before a message is taken first, even if the alarm is late", () => {
    const chat = begin({
      a: waiting("A", { edges: [timeout(10), { to: "b" }] }),
      b: end("B"),
      late: waiting("Late."),
    });
    chat.now += 11_000;
    expect(chat.say("Go")).toEqual(["Late.", "Late."]);
  });
});

describe("events", () => {
  const paid = { event: "paid", accepts: ["amount"], to: "thanks" };
  const thanks = end("{{system.last_event}} {{amount}}");

  test("set only what the edge accepts", () => {
    const chat = begin({ a: waiting("Pay.", { edges: [paid] }), thanks });
    expect(chat.post("paid", { amount: "1,200", role: "admin" })).toEqual(["paid 1200"]);
    expect(chat.vars).toEqual({ amount: 1200 });
  });

  test("their own data can meet requires", () => {
    const chat = begin({ a: waiting("Pay.", { edges: [{ ...paid, requires: ["amount"] }] }), thanks });
    expect([chat.post("paid", { amount: "lots" }), chat.post("paid", { amount: 3 })]).toEqual([
      [],
      ["paid 3"],
    ]);
  });

  test("a server's early event is kept and taken once; a page's is not kept", () => {
    const flow = {
      a: waiting("Hi.", { edges: [{ to: "pay" }] }),
      pay: waiting("Pay.", { edges: [paid] }),
      thanks: { type: "say", message: "Thanks.", edges: [{ to: "pay" }] },
    };
    const [server, page] = [begin(flow), begin(flow)];
    server.post("paid");
    page.post("paid", {}, false);
    expect([server.say("Go"), page.say("Go")]).toEqual([["Pay.", "Thanks.", "Pay."], ["Pay."]]);
  });

  test("twenty are kept; the next is refused unless an edge awaits it", () => {
    const chat = begin({ a: waiting("Pay.", { edges: [paid] }), thanks });
    for (let count = 0; count < 20; count++) expect(chat.post("noise")).toEqual([]);
    expect([chat.post("noise").code, chat.post("paid", { amount: 1 })]).toEqual(["queue_full", ["paid 1"]]);
  });

  test("no more are kept while an operator holds the node that awaits them", () => {
    const chat = begin({ a: waiting("Pay.", { edges: [paid] }), thanks });
    chat.operate("claim");
    for (let count = 0; count < 20; count++) chat.post("paid");
    expect(chat.post("paid").code).toBe("queue_full");
  });

  test("one whose own data meets requires is awaited too", () => {
    const chat = begin({ a: waiting("Pay.", { edges: [{ ...paid, requires: ["amount"] }] }), thanks });
    for (let count = 0; count < 20; count++) chat.post("noise");
    expect(chat.post("paid", { amount: 1 })).toEqual(["paid 1"]);
  });

  test("wait their turn behind a reply, and the queue has a limit", () => {
    const chat = begin({ a: agent({ edges: [paid] }), thanks }, { manual: true, respond: () => "Fine." });
    chat.say("Hi");
    chat.post("paid", { amount: 1 });
    for (let count = 0; count < 19; count++) chat.say("More");
    expect([chat.say("More").code, chat.pass(0)]).toEqual(["queue_full", ["Fine.", "paid 1"]]);
  });
});

describe("a transfer", () => {
  const menu = waiting("Menu.", { edges: [{ to: "human" }] });
  const transferred = (more, nodes) => {
    const chat = begin({ menu, human: { type: "transfer", message: "One moment.", ...more }, ...nodes });
    chat.added = chat.say("Accounting, please");
    return chat;
  };

  test("waits for a person, and the visitor's messages get no answer from the flow", () => {
    const chat = transferred();
    expect([chat.added, chat.say("Hello?"), chat.state.status, chat.presence.busy]).toEqual([
      ["One moment."],
      [],
      "human",
      false,
    ]);
  });

  test("after 300 s the visitor is told, $back is taken and the request stays", () => {
    const chat = transferred();
    expect([chat.pass(299), chat.pass(1)]).toEqual([
      [],
      [expect.stringContaining("Nobody is free"), "Menu."],
    ]);
    expect(chat.state).toMatchObject({ status: "open", requestedAt: expect.any(Number) });
  });

  test("takes its timeout edge when it has one", () => {
    const chat = transferred(
      { edges: [{ on: "timeout", seconds: 30, to: "b" }] },
      { b: waiting("Leave a note.") },
    );
    expect([chat.pass(30), chat.state.status]).toEqual([["Leave a note."], "open"]);
  });

  test("shows a number as a link and moves on", () => {
    expect(transferred({ phone: "+44 (0)20 7946 0000" }).added).toEqual([
      "One moment.",
      "[+44 (0)20 7946 0000](tel:+442079460000)",
      "Menu.",
    ]);
  });

  test("picks the directory's entry that the visitor or the model named, else lists all", () => {
    const directory = { Sales: "111", Accounting: "222" };
    expect(transferred({ directory }).added[1]).toBe("Accounting: [222](tel:222)");
    const nodes = { a: agent(), human: { type: "transfer", when: "A person", directory } };
    expect(begin(nodes).say("Someone to buy from", call("A person", { transfer_to: "Sales" }))).toEqual([
      "Sales: [111](tel:111)",
    ]);
    expect(begin(nodes).say("Anyone", call("A person"))).toEqual([
      "Sales: [111](tel:111)\n\nAccounting: [222](tel:222)",
    ]);
  });

  test.each([
    ["Can I speak with someone?", "100"],
    ["I need IT-support", "111"],
    ["営業部をお願いします", "222"],
  ])("finds a directory's name in %j only as a word", (words, number) => {
    const chat = begin({
      menu,
      human: { type: "transfer", phone: "100", directory: { IT: "111", 営業: "222" } },
    });
    expect(chat.say(words)[0]).toContain(`tel:${number}`);
  });

  test("one operator holds it, the timeout stops, and handing back takes the default edge", () => {
    const chat = transferred({ edges: [{ to: "b" }] }, { b: end("Rate us.") });
    expect(chat.operate("reply", { text: "Hi" }).code).toBe("not_claimed");
    chat.operate("claim");
    expect(chat.operate("claim", { operator: "Desk 2" }).code).toBe("claimed");
    expect([chat.pass(900), chat.operate("reply", { text: "Hi" })]).toEqual([[], ["Hi"]]);
    expect(chat.last).toMatchObject({ role: "operator", author: "Desk 1" });
    expect([chat.operate("handBack"), chat.state.requestedAt]).toEqual([["Rate us."], undefined]);
  });

  test("as the start, it waits after a timeout instead of looping", () => {
    const chat = begin({ human: { type: "transfer", message: "One moment." } });
    expect([chat.pass(9000).length, chat.say("Hello?"), chat.state.status]).toEqual([
      1,
      ["One moment."],
      "human",
    ]);
  });
});

describe("a takeover", () => {
  const nodes = {
    a: agent({ tools: ["ping"], silence: { seconds: 5 }, edges: [{ tool: "ping", to: "b" }] }),
    b: end(),
  };

  test("stops the model and the timers, and the agent later knows what was said", () => {
    const chat = begin(nodes, { manual: true });
    chat.say("Hi");
    chat.operate("claim");
    expect(chat.pass(60, "Too late.")).toEqual([]);
    chat.operate("reply", { text: "Your refund is on its way." });
    chat.manual = false;
    expect([chat.operate("handBack"), chat.say("When?", "Soon.")]).toEqual([[], ["Soon."]]);
    expect(JSON.stringify(chat.requests.at(-1))).toContain("refund is on its way");
  });

  test("a tool that has started records its result but takes no edge", () => {
    const chat = begin(nodes, { manual: true, replies: [call("ping")], tools: { ping: "pong" } });
    chat.say("Hi");
    chat.runEffects(1);
    chat.operate("claim");
    chat.runEffects();
    expect(chat.vars.role).toBe("pong");
    chat.operate("handBack");
    expect([chat.node, chat.texts, chat.state.waiting]).toEqual(["a", [], true]);
  });

  test("closing ends it, and force takes it from another operator", () => {
    const chat = begin(nodes);
    chat.operate("claim", { operator: "Desk 2" });
    expect(chat.operate("close").code).toBe("claimed");
    chat.operate("claim", { force: true });
    chat.operate("close");
    expect(chat.state).toMatchObject({ status: "closed" });
    expect(chat.state.operator).toBeUndefined();
  });
});
