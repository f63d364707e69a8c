import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { listen } from "../support/listen.ts";
import { startModelServer } from "../support/model-server.ts";
import { startServer } from "../support/server.ts";

const example = (id) => JSON.parse(readFileSync(`examples/${id}.json`, "utf8"));

async function serveExamples(settings = {}) {
  const server = await startServer({ settings });
  for (const id of ["shop", "returns", "lead", "support"]) await server.putFlow(id, example(id));
  for (const file of globSync("examples/knowledge/shop/*.md")) {
    const path = `/api/knowledge/shop/documents/${basename(file)}`;
    await server.api("PUT", path, readFileSync(file, "utf8"), { "content-type": "text/markdown" });
  }
  return server;
}

/** Each turn gives the view, with the bot's words joined in `said` and its last message in `last`. */
async function chat(server, flow, start = {}) {
  async function post(path, input) {
    const { status, body } = await server.api("POST", path, input);
    expect(status, JSON.stringify(body)).toBeLessThan(300);
    const replies = body.messages.filter(({ role }) => role === "agent");
    return {
      ...body,
      said: replies
        .map(({ text }) => text)
        .join("\n")
        .replaceAll("\\", ""),
      last: replies.at(-1),
    };
  }
  const opening = await post(`/api/flows/${flow}/conversations`, start);
  const send = (input) => post(`/api/conversations/${opening.id}/messages`, input);
  return {
    opening,
    say: (text) => send({ text }),
    tap: (choice) => send({ choice }),
    submit: (values) => send({ values }),
    trace: async () =>
      JSON.stringify((await server.api("GET", `/api/conversations/${opening.id}/trace`)).body),
  };
}

const ada = { name: "Ada", email: "ada@example.com", company: "Engines", desks: 40 };

describe("with no model", () => {
  let server;
  beforeAll(async () => {
    server = await serveExamples();
  });
  afterAll(() => server.stop());

  it("the shop shows its plants and reserves one", async () => {
    const { opening, tap, submit } = await chat(server, "shop");
    expect(opening.said).toContain("Hi there");
    const { cards } = (await tap("Browse plants")).last.attachment;
    for (const { image } of cards) expect((await fetch(new URL(image, server.url))).status).toBe(200);
    expect((await tap(cards[2].buttons[0].value)).last.attachment.type).toBe("form");
    expect((await submit({ name: "Ada", email: "ada" })).node).toBe("reserve");
    expect(await submit({ name: "Ada", email: "ada@example.com" })).toMatchObject({
      node: "menu",
      said: expect.stringContaining("hold your Pilea"),
    });
  });

  it("the shop tracks an order, after a bad number and an unknown one", async () => {
    const { say } = await chat(server, "shop");
    expect((await say("Where is my order?")).node).toBe("ask_order");
    expect((await say("12")).said).toContain("4 digits");
    expect((await say("9999")).said).toContain("can't find");
    const found = await say("#10 57");
    expect(found.messages.find(({ attachment }) => attachment).attachment.cards[0].image).toMatch(
      /fern.svg$/,
    );
    expect(found).toMatchObject({ node: "menu", said: expect.stringContaining("on its way") });
  });

  it.each([
    ["How much is shipping?", "costs $6"],
    ["Which plants are safe for cats?", "pet-safe"],
    ["can I get a refund", "30 days"],
    ["my leaves are yellow", "too much water"],
    ["hello", "Hello!"],
    ["quantum chromodynamics", "couldn't find"],
  ])("the shop answers %j from its help pages", async (question, answer) => {
    const { say } = await chat(server, "shop");
    expect(await say(question)).toMatchObject({ node: "menu", said: expect.stringContaining(answer) });
  });

  it("the shop takes a question in place of a plant, and hands over to a person", async () => {
    const { say, tap } = await chat(server, "shop");
    await tap("Browse plants");
    expect((await say("is any of them safe for dogs?")).said).toContain("pet-safe");
    expect((await tap("Talk to a person")).status).toBe("human");
  });

  it("returns goes from an order to a refund", async () => {
    const { say, tap, submit } = await chat(server, "returns");
    expect((await say("9999")).said).toContain("can't find order 9999");
    expect((await say("1057")).said).toContain("once it has arrived");
    const { cards } = (await say("1042")).last.attachment;
    expect(cards.map(({ title }) => title)).toEqual(["Monstera", "Pilea", "Prickly pear"]);
    expect((await say("a sofa")).said).toContain("isn't in this order");
    expect((await tap("pilea")).last.attachment.fields).toHaveLength(3);
    const done = await submit({ reason: "Changed my mind", email: "ada@example.com" });
    expect(done).toMatchObject({ status: "closed", said: expect.stringContaining("$19") });
  });

  it("lead falls back on a form, and sends nothing until the CRM's key is set", async () => {
    const { submit, trace } = await chat(server, "lead");
    expect(await submit(ada)).toMatchObject({ node: "sales", status: "closed", variables: ada });
    expect(await trace()).toContain("missing_secret");
  });

  it("support says what it needs, and offers a person", async () => {
    const { opening, tap } = await chat(server, "support");
    expect(opening.said).toContain("needs a model");
    expect((await tap("Talk to a person")).status).toBe("human");
  });
});

describe("with a model", () => {
  const leads = [];
  let crm, model, server;
  beforeAll(async () => {
    model = await startModelServer();
    server = await serveExamples({ ...model.settings, SECRET_CRM_KEY: "crm-key" });
    crm = await listen(async (request, response) => {
      leads.push({ key: request.headers.authorization, body: await json(request) });
      response.end("{}");
    });
    const lead = example("lead");
    lead.tools.save_lead.url = `${crm.url}/leads`;
    await server.putFlow("lead", lead);
  });
  afterAll(() => Promise.all([server.stop(), model.close(), crm.close()]));

  it("the shop's agent answers from the help pages, and routes", async () => {
    const { say } = await chat(server, "shop");
    model.queue("It is $6.", { calls: [{ about: "where their own order is" }] });
    expect(await say("How much is shipping?")).toMatchObject({ node: "assistant", said: "It is $6." });
    expect(JSON.stringify(model.requests.at(-1).body)).toContain("free on orders of $50");
    expect((await say("And my parcel?")).node).toBe("ask_order");
  });

  it("the shop falls back on its help pages when the model fails", async () => {
    const { say } = await chat(server, "shop");
    model.queue({ status: 401 });
    expect((await say("How much is shipping?")).said).toContain("costs $6");
  });

  it("lead tells the CRM once, however long the visitor talks", async () => {
    const { say } = await chat(server, "lead");
    const remember = (args) => ({ text: "Noted.", calls: [{ name: "remember", args }] });
    const { desks, ...who } = ada;
    model.queue(remember(who), remember({ desks }), "We do.", { calls: [{ name: "complete_goal" }] });
    await say("I'm Ada of Engines, ada@example.com");
    await say("Forty desks");
    await say("Do you water them?");
    expect(await say("That's all")).toMatchObject({ node: "sales", status: "closed" });
    expect(leads).toEqual([{ key: "Bearer crm-key", body: ada }]);
  });

  it("support chains its tools, remembers a name and ends the conversation", async () => {
    const start = { user: { id: "ada" } };
    const { say } = await chat(server, "support", start);
    model.queue(
      {
        calls: [
          { name: "find_order", args: { id: "1042" } },
          { name: "remember", args: { first_name: "Ada" } },
        ],
      },
      { calls: [{ name: "quote_refund", args: { sku: "pilea", damaged: false } }] },
      "You would get $14.",
      { text: "Goodbye.", calls: [{ name: "end_call" }] },
    );
    expect((await say("I'm Ada. What would I get for the pilea in 1042?")).said).toBe("You would get $14.");
    expect(model.requests.at(-1).messages.findLast(({ role }) => role === "tool").text).toContain(
      '"refund":14',
    );
    expect((await say("Thanks, bye")).status).toBe("closed");
    await expect.poll(async () => (await chat(server, "support", start)).opening.said).toContain("Hi Ada");
  });
});
