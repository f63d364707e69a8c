import { afterAll, afterEach, expect } from "vitest";
import { startModelServer } from "../../support/model-server.ts";
import { OPERATOR_TOKEN } from "../../support/server.ts";
import { drive } from "../widget/support.ts";
import { button } from "./editing.ts";
import { useConsole } from "./support.ts";

export { button };
export const log = (page) => page.getByRole("log", { name: "Transcript" });
export const said = (page) => log(page).locator(".said-text").allInnerTexts();
export const rows = (page, list = "Conversations") =>
  page.getByRole("list", { name: list }).getByRole("link");
export const replyBox = (page) => page.getByRole("textbox", { name: "Reply" });
export const desk = (page) => page.getByRole("group", { name: "Operator" });
export const inboxLink = (page) =>
  page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: /Inbox/ });

export async function confirm(page, name) {
  await button(page.getByRole("dialog"), name).click();
}

export async function reply(page, text) {
  await replyBox(page).fill(text);
  await replyBox(page).press("Enter");
  await expect.poll(() => replyBox(page).inputValue()).toBe("");
}

/** Any message asks for a person. A hand-back leads to the start again. */
export const frontDesk = (transfer = {}) => ({
  name: "Front desk",
  start: "hello",
  nodes: {
    hello: { type: "say", message: "Hello there.", wait: true, edges: [{ to: "person" }] },
    person: { type: "transfer", message: "One moment.", edges: [{ to: "back" }], ...transfer },
    back: { type: "say", message: "The bot again.", edges: [{ to: "hello" }] },
  },
});

/** The console with a scripted model, and flows that last for one test. */
export function useDesk() {
  let model;
  let count = 0;
  const flows = [];
  const app = useConsole(async () => {
    model = await startModelServer();
    return { settings: model.settings };
  });
  const api = async (method, path, body?) => (await app.server.api(method, `/api${path}`, body)).body;

  afterEach(async () => {
    model.reset();
    for (const flow of flows.splice(0)) await api("DELETE", `/flows/${flow}`);
    await expect.poll(async () => (await api("GET", "/inbox")).conversations).toEqual([]);
  });
  afterAll(() => model?.close());

  const say = (id, message) =>
    api("POST", `/conversations/${id}/messages`, typeof message === "string" ? { text: message } : message);

  return {
    app,
    api,
    say,
    get model() {
      return model;
    },
    publish: async (flow = frontDesk()) => {
      const id = `flow-${++count}`;
      flows.push(id);
      await app.server.putFlow(id, flow);
      return id;
    },
    /** Starts a conversation through the API, sends it the messages, and gives its id. */
    converse: async (flow, messages = [], start = {}) => {
      const { id } = await api("POST", `/flows/${flow}/conversations`, start);
      for (const message of messages) expect(await say(id, message)).not.toHaveProperty("error");
      return id;
    },
    /** Signs in with the operators' token, and gives a name. */
    operator: async (name, hash = "#/inbox", options = {}) => {
      const page = await app.open(hash, { token: OPERATOR_TOKEN, ...options });
      await button(page, "Name and alerts").click();
      await page.getByLabel("Your name").fill(name);
      await confirm(page, "Save");
      return page;
    },
    /** The real widget on the flow's hosted page, in a browser profile of its own. */
    visitor: async (flow) => {
      const chat = drive(await app.open("", { token: null }));
      await chat.page.goto(`${app.server.url}/chat/${flow}`);
      await chat.log.locator('[part~="message"]').first().waitFor();
      return chat;
    },
  };
}
