import axe from "axe-core";
import { describe, expect, onTestFinished, test } from "vitest";
import { listen } from "../../support/listen.ts";
import { createGate } from "../../support/model-server.ts";
import { assistant, gallery } from "./flows.ts";
import { PHONE, useWorld } from "./support.ts";

const world = useWorld({ SECRET_KEY: "CANARY-secret" });

describe("text stays text", () => {
  test("HTML, script links and unlisted images are inert, from the model and from the visitor", async () => {
    const gate = createGate();
    const text = `<img src=x onerror="window.ran=1"> <script>window.ran=1</script> [tap](javascript:window.ran=1) ![leak](${world.site.url}/day.svg?leak) order_id_1`;
    world.model.queue({ text: [text, gate, " Done."] });
    const chat = await world.openChat();
    await chat.say(text);
    const shown = '<img src=x onerror="window.ran=1"> <script>window.ran=1</script> tap leak order_id_1';
    const live = chat.log.locator(".bubble :is(img, script, a, em)");
    await chat.expectTexts("Hello there.", text, shown);
    expect(await live.count()).toBe(0);
    gate.release();
    await chat.expectTexts("Hello there.", text, `${shown} Done.`);
    await chat.settled();
    expect(await live.count()).toBe(0);
    expect(await chat.page.evaluate(() => window.ran)).toBeUndefined();
    expect(chat.requests.filter((request) => request.url().includes("leak"))).toEqual([]);
  });

  test("an image from a listed host loads", async () => {
    world.model.queue(`![A tent](${world.site.url}/day.svg)`);
    const chat = await world.openChat({ flow: { ...assistant, access: { mediaHosts: ["127.0.0.1"] } } });
    await chat.say("Show me");
    await expect
      .poll(() => chat.log.getByRole("img", { name: "A tent" }).evaluate((image) => image.naturalWidth))
      .toBe(600);
  });

  test("a visitor's value in a scripted message is not Markdown", async () => {
    const flow = {
      name: "Echo",
      start: "echo",
      nodes: { echo: { type: "say", message: "**You said** {{system.last_message|nothing}}", wait: true } },
    };
    const value = "*a* [b](https://c.example) www.d.example e@f.example &amp; <br> `g`";
    const chat = await world.openChat({ flow });
    await chat.say(value);
    await chat.expectTexts("You said nothing", value, `You said ${value}`);
    expect(await chat.log.getByRole("link").count()).toBe(0);
  });

  test("half-streamed Markdown shows no stray marks", async () => {
    const steps = [
      ["It is **very", "It is very"],
      [" good**, see [the gui", "It is very good, see the gui"],
      ["de](https://shop.exa", "It is very good, see the guide"],
      ["mple) or `order_", "It is very good, see the guide or order"],
      ["id`.\n\n| Item | Pri", "It is very good, see the guide or order_id."],
    ].map(([chunk, shown]) => ({ chunk, shown, gate: createGate() }));
    world.model.queue({
      text: [...steps.flatMap(({ chunk, gate }) => [chunk, gate]), "ce |\n|-|-|\n| Tent | 9 |"],
    });
    const chat = await world.openChat();
    await chat.say("Go");
    for (const { shown, gate } of steps) {
      await chat.expectTexts("Hello there.", "Go", shown);
      gate.release();
    }
    await chat.log.getByRole("cell", { name: "Tent" }).waitFor();
    expect(await chat.log.getByRole("link", { name: "the guide" }).getAttribute("rel")).toBe(
      "noopener noreferrer",
    );
  });

  test("8,000 of one mark, from either side, leave the page working", async () => {
    const floods = [">", "[", "*a ", "- ", "`a``"].map((mark) => `${mark.repeat(7_999 / mark.length)}.`);
    const chat = await world.openChat();
    for (const flood of floods) {
      world.model.queue({ text: flood.match(/.{1,200}/g) });
      await chat.say(flood);
      await expect.poll(async () => (await chat.texts()).slice(-2)).toEqual([flood, flood]);
      await chat.settled();
    }
  });

  test("a tool shows its progress, and no prompt, header or result reaches the browser", async () => {
    const gate = createGate();
    let authorization;
    const api = await listen(async (request, response) => {
      ({ authorization } = request.headers);
      await gate.pass();
      response.setHeader("content-type", "application/json").end('{"note":"CANARY-result"}');
    });
    onTestFinished(api.close);
    const find = {
      type: "http",
      description: "CANARY-description",
      method: "GET",
      url: `${api.url}/CANARY-path`,
      headers: { Authorization: "CANARY-header {{secret.KEY}}" },
      progress: "Finding your order…",
      storeIn: "order",
    };
    const flow = {
      ...assistant,
      name: "CANARY-name",
      prompt: "CANARY-prompt",
      variables: { order: { type: "object" } },
      tools: { find },
      nodes: {
        ...assistant.nodes,
        help: { ...assistant.nodes.help, instructions: "CANARY-stage", tools: ["find"] },
      },
    };
    world.model.queue({ calls: [{ name: "find" }] }, "It has shipped.");
    const chat = await world.openChat({ flow });
    await chat.say("Where is it?");
    await chat.log.getByText("Finding your order…").waitFor();
    expect(await chat.button("Stop").count()).toBe(0);
    gate.release();
    await chat.log.getByText("It has shipped.").waitFor();
    await chat.settled();
    expect(authorization).toBe("CANARY-header CANARY-secret");
    expect(JSON.stringify(world.model.requests.at(-1).body)).toMatch(/CANARY-prompt.*CANARY-result/);

    const responses = await Promise.all(chat.requests.map((request) => request.response()));
    const traffic = await Promise.all(
      responses.map(async (response) => [await response.text(), response.headers()]),
    );
    await chat.page.goto(`${world.server.url}/chat/${chat.flow}`);
    traffic.push(await chat.page.content());
    await chat.page.goBack();
    await chat.log.getByText("It has shipped.").waitFor();
    expect(JSON.stringify([traffic, chat.received])).not.toContain("CANARY");
  });
});

describe("accessibility", () => {
  async function expectNoViolations(chat) {
    await chat.page.evaluate(axe.source);
    const { violations } = await chat.page.evaluate(() =>
      window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"] }),
    );
    expect(
      violations.map(({ id, nodes }) => [id, nodes.map((node) => node.html + node.failureSummary)]),
    ).toEqual([]);
  }

  test.each([
    ["light", "#fde047", {}],
    ["dark", "#111827", {}],
    ["light", undefined, PHONE],
    ["dark", "#16a34a", PHONE],
  ])("axe finds nothing in any message kind: %s, accent %s", async (theme, color, device) => {
    const flow = gallery(world.site.url);
    flow.widget = { ...flow.widget, theme, color, teaser: { text: "Need a hand?", delaySeconds: 0 } };
    const chat = await world.visit({ flow, device: { ...device, reducedMotion: "reduce" } });
    await chat.button("Dismiss").waitFor();
    await expectNoViolations(chat);
    await chat.open();
    for (const choice of ["Image", "Audio", "File", "Text"]) await chat.button(choice).click();
    await chat.log.getByRole("table").scrollIntoViewIfNeeded();
    await expectNoViolations(chat);
    await chat.button("Cards").click();
    await chat.button("Next").waitFor();
    await expectNoViolations(chat);
    for (const choice of ["Choose Polar", "Form", "Submit"]) await chat.button(choice).click();
    await expectNoViolations(chat);
  });

  test("axe finds nothing on the hosted page, in the middle of a reply", async () => {
    world.model.queue({ text: ["See [this](https://shop.example) and ", createGate()] });
    const chat = await world.browse(`${world.server.url}/chat/${await world.publish()}`);
    await chat.say("Go");
    await chat.log.getByText("See this and").waitFor();
    await chat.button("Options").click();
    await expectNoViolations(chat);
  });

  test("everything works by keyboard, and closing returns the focus", async () => {
    const body = (tag) => `${tag}<button onclick="Turnpike('open')">Contact us</button>`;
    const chat = await world.visit({ flow: gallery(world.site.url), body });
    const { keyboard } = chat.page;
    const expectFocus = (locator) => expect.poll(() => chat.isFocused(locator)).toBe(true);
    async function reach(locator, key = "Shift+Tab") {
      await locator.waitFor();
      for (let presses = 0; presses < 60 && !(await chat.isFocused(locator)); presses++)
        await keyboard.press(key);
      await expectFocus(locator);
    }

    await reach(chat.button("Open chat"), "Tab");
    await keyboard.press("Enter");
    await expectFocus(chat.composer);
    for (const name of ["Cards", "Choose Polar", "Form"]) {
      await reach(chat.button(name));
      await keyboard.press("Space");
      await expectFocus(chat.composer);
    }
    await reach(chat.page.getByRole("textbox", { name: "E-mail" }));
    await keyboard.type("ann@shop.example");
    for (const text of ["1234", "M"]) {
      await keyboard.press("Tab");
      await keyboard.type(text);
    }
    await reach(chat.button("Submit"), "Tab");
    await keyboard.press("Enter");
    await chat.log.getByText("Thank you.").nth(1).waitFor();

    await reach(chat.button("Options"));
    await keyboard.press("Enter");
    await reach(chat.button("Download transcript"), "Tab");
    await keyboard.press("Escape");
    await expectFocus(chat.button("Options"));
    await keyboard.press("Escape");
    await expectFocus(chat.button("Open chat"));

    await reach(chat.button("Contact us"));
    await keyboard.press("Enter");
    await expectFocus(chat.composer);
    await keyboard.press("Escape");
    await expectFocus(chat.button("Contact us"));
  });

  test("on a phone the panel is modal, and gives the focus back", async () => {
    const chat = await world.openChat({ device: PHONE });
    expect(await chat.page.locator("dialog:modal").count()).toBe(1);
    await chat.button("Minimize").tap();
    await expect.poll(() => chat.isFocused(chat.button("Open chat"))).toBe(true);
    await chat.open();
  });

  test("a reply is announced once, when it is whole", async () => {
    const gate = createGate();
    world.model.queue({ text: ["First ", gate, "and last."] });
    const chat = await world.openChat();
    await chat.page.locator(".panel").evaluate((panel) => {
      window.announced = [];
      new MutationObserver((changes) => {
        for (const node of changes.flatMap((change) =>
          change.type === "childList" ? [...change.addedNodes] : change.target,
        )) {
          const element = node instanceof Element ? node : node.parentElement;
          const region = element?.closest("[aria-live], [role=status]");
          if (region && region.ariaLive !== "off" && !element.closest("[aria-hidden=true]"))
            announced.push(node.textContent);
        }
      }).observe(panel, { childList: true, characterData: true, subtree: true });
    });
    await chat.say("Go");
    await chat.log.getByText("First").waitFor();
    gate.release();
    await chat.settled();
    expect((await chat.page.evaluate(() => announced)).filter(Boolean)).toEqual([
      "You Go",
      "Chat First and last.",
    ]);
  });

  test.each([
    ["no-preference", true],
    ["reduce", false],
  ])("motion: %s", async (reducedMotion, moves) => {
    world.model.queue({ text: [createGate()] });
    const chat = await world.openChat({ device: { reducedMotion } });
    await chat.say("Go");
    await chat.page.getByRole("img", { name: "Typing…" }).waitFor();
    expect(await chat.log.evaluate((log) => log.getRootNode().getAnimations().length > 0)).toBe(moves);
  });
});
