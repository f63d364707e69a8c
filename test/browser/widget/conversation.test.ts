import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { baseOn } from "../../support/knowledge.ts";
import { createGate } from "../../support/model-server.ts";
import { assistant, gallery } from "./flows.ts";
import { PHONE, useWorld } from "./support.ts";

const world = useWorld();

const openGallery = (options) => world.openChat({ flow: gallery(world.site.url), ...options });
const gapBelow = (chat) =>
  chat.log.evaluate((log) => Math.round(log.scrollHeight - log.scrollTop - log.clientHeight));

describe("writing", () => {
  test("the Enter that ends a composition sends nothing, and Shift+Enter breaks the line", async () => {
    const chat = await world.openChat();
    const devtools = await chat.page.context().newCDPSession(chat.page);
    const enter = (keyCode) =>
      devtools.send("Input.dispatchKeyEvent", {
        type: "rawKeyDown",
        key: "Enter",
        windowsVirtualKeyCode: keyCode,
      });
    await devtools.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
    await enter(13);
    await devtools.send("Input.insertText", { text: "日本" });
    // Safari's order: the composition has ended, and only the key code tells.
    await enter(229);
    await chat.page.keyboard.press("Shift+Enter");
    world.model.queue("はい");
    await chat.page.keyboard.type("ok\n");
    await chat.expectTexts("Hello there.", "日本\nok", "はい");
    expect(world.model.requests).toHaveLength(1);
  });

  test("a message that is too long stays in the box, and an emoji counts as one character", async () => {
    const chat = await world.openChat({ flow: { ...assistant, access: { limits: { messageLength: 5 } } } });
    await chat.say("Too long");
    await chat.page.getByText("That message is too long.").waitFor();
    expect(await chat.composer.inputValue()).toBe("Too long");
    world.model.queue("Fits.");
    await chat.say("🌿🌿🌿🌿🌿");
    await chat.expectTexts("Hello there.", "🌿🌿🌿🌿🌿", "Fits.");
  });

  test("a message refused for its rate is kept for another try", async () => {
    world.model.respond("Yes.");
    const chat = await world.openChat({
      flow: { ...assistant, access: { limits: { messagesPerMinute: 0 } } },
    });
    await chat.say("One");
    await chat.log.getByText("Not sent").waitFor();
    await chat.page.getByText("Please wait a moment").waitFor();
    await chat.log.getByRole("button", { name: "Try again" }).click();
    await expect.poll(() => chat.received.filter((frame) => frame.code === "rate_limited").length).toBe(2);
    await chat.expectTexts("Hello there.", "One");
  });

  test("a phone gets the whole screen and 16 px inputs, and its keyboard covers nothing", async () => {
    const chat = await openGallery({ device: { ...PHONE, reducedMotion: "reduce" } });
    expect(await chat.page.getByRole("dialog").boundingBox()).toEqual({ x: 0, y: 0, ...PHONE.viewport });
    expect(await chat.isFocused(chat.composer)).toBe(false);
    await chat.button("Form").tap();
    await chat.button("Submit").waitFor();
    const sizes = await chat.page
      .locator("input, select, textarea")
      .evaluateAll((all) => all.map((each) => parseFloat(getComputedStyle(each).fontSize)));
    expect(Math.min(...sizes)).toBe(16);

    // No browser under test has a keyboard, so the viewport reports what iOS does: shorter, and panned down.
    await chat.composer.tap();
    await chat.page.evaluate(() => {
      Object.defineProperties(visualViewport, { height: { value: 420 }, offsetTop: { value: 100 } });
      visualViewport.dispatchEvent(new Event("resize"));
    });
    await expect
      .poll(() => chat.page.getByRole("dialog").boundingBox())
      .toMatchObject({ y: 100, height: 420 });
    const box = await chat.composer.boundingBox();
    expect(box.y + box.height).toBeLessThan(520);
    await expect.poll(() => gapBelow(chat)).toBe(0);
  });
});

describe("replies", () => {
  test("scrolling follows the stream only from the bottom", async () => {
    const gates = [createGate(), createGate(), createGate()];
    const part = (name) => `${name}\n\n`.repeat(30);
    world.model.queue({
      text: [part("One"), gates[0], part("Two"), gates[1], part("Three"), gates[2], "End"],
    });
    const chat = await world.openChat();
    await chat.say("Go");
    await chat.log.getByText("One").nth(29).waitFor();
    await expect.poll(() => gapBelow(chat)).toBe(0);

    await chat.log.evaluate((log) => (log.scrollTop = 100));
    gates[0].release();
    await chat.log.getByText("Two").nth(29).waitFor();
    await chat.button("Go to the latest").waitFor();
    expect(await chat.log.evaluate((log) => log.scrollTop)).toBe(100);

    await chat.button("Go to the latest").click();
    gates[1].release();
    await chat.log.getByText("Three").nth(29).waitFor();
    await expect.poll(() => gapBelow(chat)).toBe(0);

    await chat.log.evaluate((log) => (log.scrollTop = 900));
    await chat.button("Go to the latest").waitFor();
    gates[2].release();
    await chat.settled();
    expect(await chat.log.evaluate((log) => log.scrollTop)).toBe(900);
  });

  test("typing, stop, retry, copy and thumbs", async () => {
    const [first, second] = [createGate(), createGate()];
    world.model.queue({ text: [first, "Half of ", second, "it."] }, "A **whole** one.");
    const chat = await world.openChat({ device: { permissions: ["clipboard-read", "clipboard-write"] } });
    await chat.say("Go");
    await chat.page.getByRole("img", { name: "Typing…" }).waitFor();
    first.release();
    await chat.log.getByText("Half of").waitFor();
    await chat.button("Stop").click();
    await chat.log.getByText("Stopped").waitFor();
    await chat.button("Try again").click();
    await chat.log.getByText("A whole one.").waitFor();
    await chat.settled();

    await chat.button("Copy").last().click();
    await chat.button("Copied").waitFor();
    expect(await chat.page.evaluate(() => navigator.clipboard.readText())).toBe("A whole one.");
    await chat.button("Not helpful").last().click();
    await expect.poll(() => chat.sent.at(-1)).toMatchObject({ type: "rate", value: -1 });
    await chat.page.reload();
    await expect.poll(() => chat.button("Not helpful").last().getAttribute("aria-pressed")).toBe("true");
  });

  test("an answer links the documents that have a public address, and names no other", async () => {
    const base = baseOn(world.server);
    const url = "https://shop.example/returns";
    await base.put(`returns.md?url=${url}`, "# Returns\n\nA refund takes five days.");
    await base.put("staff.md", "# Staff notes\n\nApprove each refund by noon.");
    const chat = await world.openChat({ flow: { ...assistant, knowledge: [base.id] } });
    world.model.queue("Five days.");
    await chat.say("When do I get my refund?");
    await expect.poll(() => chat.log.getByRole("link").allInnerTexts()).toEqual(["Returns"]);
    expect(await chat.log.getByRole("link").getAttribute("href")).toBe(url);
    expect(JSON.stringify(chat.received)).not.toMatch(/staff|noon/i);
  });

  test("the picture follows the active agent", async () => {
    const agent = (avatar, to) => ({
      type: "agent",
      instructions: "Help.",
      avatar,
      firstResponse: "Here.",
      edges: to && [{ choice: "next", to }],
    });
    const nodes = {
      a: agent(`${world.site.url}/dusk.svg`, "b"),
      b: agent(`${world.site.url}/night.svg`, "c"),
      c: agent("none"),
    };
    for (const node of [nodes.a, nodes.b]) node.firstResponse = { text: "Here.", quickReplies: ["next"] };
    const chat = await world.openChat({
      flow: { name: "Team", start: "a", nodes, widget: { avatar: `${world.site.url}/day.svg` } },
    });
    const pictures = () =>
      chat.page.locator(".avatar img").evaluateAll((all) => all.map((each) => new URL(each.src).pathname));
    await expect.poll(pictures).toEqual(["/dusk.svg"]);
    await chat.button("next").click();
    await expect.poll(pictures).toEqual(["/night.svg"]);
    await chat.button("next").click();
    await expect.poll(pictures).toEqual([]);
  });

  test("a person takes over, under their own name and in plain text", async () => {
    const chat = await openGallery();
    await chat.button("Person").click();
    await chat.page.getByText("Waiting for a person…").waitFor();
    for (const command of [{ action: "claim" }, { action: "reply", text: "**Hello**" }]) {
      await world.server.api("POST", `/api/conversations/${chat.conversation()}/operator`, {
        ...command,
        operator: "Support desk",
      });
    }
    await chat.log.getByText("**Hello**").waitFor();
    expect(await chat.page.getByText("Support desk").count()).toBe(2);
    expect(await chat.page.getByText("Waiting for a person…").count()).toBe(0);
  });

  test("older messages load on scrolling up without a jump, and a download holds them all", async () => {
    const flow = {
      name: "Echo",
      start: "echo",
      nodes: { echo: { type: "say", message: "Go on.", wait: true } },
    };
    const chat = await world.openChat({ flow });
    await chat.page.goto("about:blank");
    for (let turn = 1; turn <= 80; turn++) {
      await world.server.api("POST", `/api/conversations/${chat.conversation()}/messages`, {
        text: `Note ${turn}`,
      });
    }
    await chat.page.goBack();
    await chat.log.getByText("Note 80").waitFor();
    const shown = (await chat.texts()).length;
    expect(shown).toBeLessThan(80);

    const topmost = await chat.log.locator(".bubble").first().elementHandle();
    const before = await topmost.evaluate((bubble) => {
      bubble.closest(".log").scrollTop = 0;
      return bubble.getBoundingClientRect().top;
    });
    await expect.poll(async () => (await chat.texts()).length).toBeGreaterThan(shown);
    expect(Math.abs((await topmost.boundingBox()).y - before)).toBeLessThan(12);
    expect(await chat.log.getAttribute("aria-live")).toBe("off");

    await chat.button("Options").click();
    const [download] = await Promise.all([
      chat.page.waitForEvent("download"),
      chat.button("Download transcript").click(),
    ]);
    const notes = (await readFile(await download.path(), "utf8")).match(/^Note \d+$/gm);
    expect(notes).toEqual(Array.from({ length: 80 }, (_, index) => `Note ${index + 1}`));
  });
});
