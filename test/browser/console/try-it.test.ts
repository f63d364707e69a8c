import { afterAll, describe, expect, test } from "vitest";
import { startModelServer } from "../../support/model-server.ts";
import { button, card, MENU, select, textbox, useEditing } from "./editing.ts";
import { expectAccessible } from "./support.ts";

const model = await startModelServer();
afterAll(() => model.close());
const { app, edit } = useEditing({ settings: model.settings });

const REMEMBERING = {
  name: "Remembering",
  start: "hello",
  variables: { name: { type: "text", scope: "memory" } },
  tools: { note: { type: "code", code: "return 1;" } },
  nodes: {
    hello: { type: "say", message: "Hello {{name|stranger}}.", edges: [{ event: "paid", to: "learn" }] },
    learn: { type: "logic", set: { name: "Ada" }, edges: [{ to: "thank" }] },
    thank: {
      type: "agent",
      instructions: "Thank them.",
      hooks: [{ tool: "note" }],
      edges: [{ on: "response", to: "bye" }],
    },
    bye: { type: "end", message: "Bye {{name}}." },
  },
};

describe("Try it", () => {
  const lit = (page) => page.locator(".node-card[aria-current] strong");

  test("runs the draft in the real widget, lights the node and traces each turn", async () => {
    const tools = {
      double: {
        type: "code",
        description: "Doubles.",
        parameters: { n: { type: "number" } },
        code: "return params.n * 2;",
      },
    };
    const ask = {
      type: "agent",
      instructions: "Be brief.",
      tools: ["double"],
      collect: ["email"],
      edges: [{ when: "They are done", to: "bye" }],
    };
    const page = await edit("trying", "canvas", { ...MENU, tools, nodes: { ...MENU.nodes, ask } });
    await card(page, "menu").click();
    await textbox(page, "Message").fill("Only in the draft");
    await button(page, "Try it").click();
    const panel = page.getByRole("region", { name: "Try it" });
    await panel.getByRole("log").getByText("Only in the draft").waitFor();
    expect(await lit(page).textContent()).toBe("menu");

    model.queue({ calls: [{ name: "double", args: { n: 21 } }] }, "It is 42.");
    await button(panel, "Sign up").click();
    await panel.getByRole("log").getByText("It is 42.").waitFor();
    const trace = panel.getByRole("list", { name: "Trace" });
    await trace.getByText("the visitor chose · Sign up").waitFor();
    await trace.getByText("Tool double").click();
    await trace.getByText("42", { exact: true }).waitFor();
    await trace.getByText("Model call").first().click();
    await trace.getByText("Be brief.").waitFor();
    expect(await trace.textContent()).toMatch(/\d+ tokens in/);
    expect(await lit(page).textContent()).toBe("ask");
    await expectAccessible(page);

    expect((await app.server.api("GET", "/api/flows/trying")).body.nodes.menu.message.text).toBe("What now?");
    expect((await app.server.api("GET", "/api/flows/trying/conversations")).body.conversations).toEqual([]);
  });

  test("traces hooks and events, and remembers nothing from one try to the next", async () => {
    const page = await edit("memory", "canvas", REMEMBERING);
    await button(page, "Try it").click();
    const panel = page.getByRole("region", { name: "Try it" });
    const [log, trace] = [panel.getByRole("log"), panel.getByRole("list", { name: "Trace" })];
    await log.getByText("Hello stranger.").waitFor();
    model.queue("Thank you.");
    await select(panel, "Post an event").selectOption("paid");
    await log.getByText("Bye Ada.").waitFor();
    await trace.getByText("Event paid").waitFor();
    await trace.getByText('name = "Ada"').waitFor();
    await trace.getByText("Hook note").waitFor();

    await button(panel, "Restart").click();
    await log.getByText("Bye Ada.").waitFor({ state: "detached" });
    await log.getByText("Hello stranger.").waitFor();
    await expect.poll(() => lit(page).allTextContents()).toEqual(["hello"]);
  });

  test("shows variables, and says why a draft with errors cannot run", async () => {
    const page = await edit("variables");
    await button(page, "Try it").click();
    const panel = page.getByRole("region", { name: "Try it" });
    await button(panel, "Sign up").click();
    await panel.getByRole("log").getByText("Your email?").waitFor();
    await textbox(panel, "Message").fill("ada@example.com");
    await page.keyboard.press("Enter");
    await button(panel, "Variables").click();
    await expect.poll(() => panel.getByRole("definition").allTextContents()).toEqual(["ada@example.com"]);

    await card(page, "ask").click();
    await button(page, "Remove email").click();
    await panel.getByText("The draft has changed").waitFor();
    await button(panel, "Restart").click();
    await panel.getByText("A draft with errors cannot run").waitFor();
    expect(await lit(page).count()).toBe(0);
  });
});
