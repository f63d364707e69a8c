import { describe, expect, test } from "vitest";
import { assistant, dressed } from "./flows.ts";
import { STUB, style, useWorld } from "./support.ts";

const world = useWorld();

describe("the API", () => {
  test("calls made before loading run in order, and send answers what the opening asks", async () => {
    const flow = {
      name: "Name",
      start: "ask",
      variables: { name: { type: "text", description: "Name" } },
      nodes: {
        ask: {
          type: "ask",
          message: "Your name, {{profile.plan|free}} member?",
          collect: ["name"],
          edges: [{ to: "bye" }],
        },
        bye: { type: "say", message: "Hi {{name}}.", wait: true },
      },
    };
    const head = `<script>${STUB} heard = [];
      const dropped = () => heard.push("dropped");
      Turnpike("on", "open", dropped); Turnpike("off", "open", dropped);
      for (const name of ["open", "close", "conversation", "message"]) Turnpike("on", name, (detail) => heard.push(detail?.text ?? name));
      Turnpike("send", "Ann"); Turnpike("profile", { plan: "gold" });</script>`;
    const chat = await world.visit({ flow, head });
    await chat.expectTexts("Your name, gold member?", "Ann", "Hi Ann.");
    await chat.settled();
    await chat.command("toggle");
    expect(await chat.page.evaluate(() => heard)).toEqual([
      "open",
      "conversation",
      "Your name, gold member?",
      "Ann",
      "Hi Ann.",
      "close",
    ]);
  });

  test("send starts again after an end, also one that this page has not seen", async () => {
    const nodes = {
      ask: { type: "say", message: "Yes?", wait: true, edges: [{ to: "bye" }] },
      bye: { type: "end", message: "Noted {{system.last_message}}." },
    };
    const chat = await world.openChat({ flow: { name: "Once", start: "ask", nodes } });
    for (const text of ["one", "two"]) {
      await chat.command("send", text);
      await chat.expectTexts("Yes?", text, `Noted ${text}.`);
      await chat.button("Start again").waitFor();
    }
    world.pages["/sends"] = world.pages[new URL(chat.page.url()).pathname].body.replace(
      "<body>",
      `<script>${STUB} Turnpike("send", "three");</script><body>`,
    );
    await chat.page.goto(`${world.site.url}/sends`);
    await chat.expectTexts("Yes?", "three", "Noted three.");
    expect(chat.received.filter((frame) => frame.token)).toHaveLength(3);
  });

  test("an event moves the flow and raises the unread count, also on the next page", async () => {
    const flow = {
      name: "Events",
      start: "wait",
      access: { events: ["paid"] },
      nodes: {
        wait: { type: "say", message: "Waiting.", edges: [{ event: "paid", to: "paid" }] },
        paid: { type: "say", message: "Paid.", wait: true },
      },
    };
    const chat = await world.openChat({ flow });
    await chat.command("close");
    await chat.command("event", "unlisted");
    await chat.command("event", "paid");
    await chat.button("Open chat (Unread: 1)").waitFor();
    expect(chat.console.join()).toContain("access.events");
    await chat.page.reload();
    await chat.button("Open chat (Unread: 1)").click();
    await chat.expectTexts("Waiting.", "Paid.");
    expect(await chat.page.locator(".badge").count()).toBe(0);
  });

  test("what the server cannot take is refused, and the chat goes on", async () => {
    const chat = await world.visit({
      head: `<script>${STUB} Turnpike("identify", "x".repeat(9_000));</script>`,
    });
    await chat.button("Open chat").click();
    await chat.page.getByText("The chat is unavailable right now.").waitFor();
    expect(chat.console.join()).toContain("identity");
    await chat.command("reset");
    await chat.expectTexts("Hello there.");
    await chat.command("send", "x".repeat(200_000));
    await chat.page.getByText("That message is too long.").waitFor();
    world.model.queue("Fine.");
    await chat.command("send", "Short");
    await chat.expectTexts("Hello there.", "Short", "Fine.");
  });

  test("destroy leaves nothing running, and a new tag resumes", async () => {
    const chat = await world.openChat();
    const conversation = chat.conversation();
    await chat.command("destroy");
    await expect.poll(() => chat.sockets[0].isClosed()).toBe(true);
    expect(await chat.page.locator("turnpike-chat").count()).toBe(0);
    await chat.page.evaluate(() => {
      const old = document.querySelector("script[data-flow]");
      const script = Object.assign(document.createElement("script"), { src: old.src });
      script.dataset.flow = old.dataset.flow;
      old.replaceWith(script);
    });
    await chat.expectTexts("Hello there.");
    expect(chat.conversation()).toBe(conversation);
  });
});

describe("modes and looks", () => {
  test("inline mode starts when scrolled to, and takes no focus", async () => {
    const chat = await world.visit({
      attributes: 'data-container="#chat"',
      body: (tag) =>
        `${tag}<input autofocus aria-label="Search"><div id="chat" style="margin-top:3000px;height:500px"></div>`,
    });
    await chat.page.locator("turnpike-chat").waitFor();
    expect(await world.gzippedBytes(chat)).toBeLessThanOrEqual(3_000);
    await chat.page.evaluate(() => scrollTo(0, 3000));
    await chat.expectTexts("Hello there.");
    expect(await chat.page.evaluate(() => document.activeElement.ariaLabel)).toBe("Search");
    expect(await style(chat.page.locator(".panel"), "height")).toBe("500px");
  });

  test("the hosted page fills the window, in the visitor's language", async () => {
    const title = { en: "Help", de: "Hilfe </title><b>&" };
    const flow = await world.publish({
      ...assistant,
      widget: { title },
      access: { origins: ["https://shop.example"] },
    });
    const chat = await world.browse(`${world.server.url}/chat/${flow}`, { locale: "de-DE" });
    await chat.expectTexts("Hello there.");
    await chat.page.getByRole("textbox", { name: "Nachricht" }).waitFor();
    expect(await chat.page.title()).toBe(title.de);
    expect(await chat.page.locator(".panel").boundingBox()).toEqual({ x: 0, y: 0, width: 1100, height: 820 });
    expect(chat.console).toEqual([]);
  });

  test("settings, custom properties and parts style it; a dismissed teaser stays away", async () => {
    const head =
      "<style>:root{--turnpike-width:333px} turnpike-chat::part(header){background:rgb(1,2,3)}</style>";
    const chat = await world.visit({ flow: dressed, head, device: { colorScheme: "dark" } });
    await chat.button("Dismiss").click();
    await chat.page.reload();
    expect((await chat.button("Open chat").boundingBox()).x).toBe(20);
    expect(await style(chat.button("Open chat"), "backgroundColor")).toBe("rgb(253, 224, 71)");
    expect(await chat.button("Dismiss").count()).toBe(0);
    await chat.open();
    const panel = chat.page.getByRole("dialog", { name: "Acme Outdoors" });
    expect(await style(panel, "width")).toBe("333px");
    expect(await style(panel, "backgroundColor")).toBe("rgb(22, 24, 29)");
    expect(await style(panel.locator(".header"), "backgroundColor")).toBe("rgb(1, 2, 3)");
  });

  test("Arabic lays the panel out right to left, and each message has its own direction", async () => {
    world.model.queue("أهلاً بك!");
    const chat = await world.visit({ lang: "ar-EG" });
    await chat.button("فتح المحادثة").click();
    await chat.expectTexts("Hello there.");
    await chat.page.keyboard.type("Hi\n");
    await chat.expectTexts("Hello there.", "Hi", "أهلاً بك!");
    await chat.settled();
    expect(await style(chat.log, "direction")).toBe("rtl");
    const directions = await chat.log
      .locator(".bubble")
      .evaluateAll((all) => all.map((each) => getComputedStyle(each).direction));
    expect(directions).toEqual(["ltr", "ltr", "rtl"]);
  });

  test("mount shows a preview of an unpublished flow under unsaved settings, and stores nothing", async () => {
    await world.server.api("PUT", "/api/flows/draft?draft=true", assistant);
    const { body } = await world.server.api("POST", "/api/flows/draft/conversations", { preview: true });
    const preview = { flow: "draft", conversation: body.id, token: body.token };
    const chat = await world.visit({
      flow: "draft",
      body: () => '<div id="box" style="height:500px"></div>',
    });
    await chat.page.addScriptTag({
      type: "module",
      content: `import { mount } from "${world.server.url}/widget/mount.js";
        window.widget = mount({ container: box, ...${JSON.stringify(preview)}, settings: { title: "Draft" } });`,
    });
    await chat.expectTexts("Hello there.");
    await chat.page.getByRole("heading", { name: "Draft" }).waitFor();
    world.model.queue("Sure.");
    await chat.page.evaluate(() => {
      widget.configure({ title: { en: "Edited" } });
      widget.send("Hi");
    });
    await chat.page.getByRole("heading", { name: "Edited" }).waitFor();
    await chat.expectTexts("Hello there.", "Hi", "Sure.");
    expect(chat.requests.filter((request) => request.url().includes("/settings"))).toEqual([]);
    expect(await chat.page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
    await chat.page.evaluate(() => widget.destroy());
    expect(await chat.page.locator("turnpike-chat").count()).toBe(0);
  });
});
