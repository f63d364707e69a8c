import { describe, expect, test } from "vitest";
import { createGate } from "../../support/model-server.ts";
import { assistant, dressed, gallery } from "./flows.ts";
import { signIn, STUB, style, useWorld } from "./support.ts";

const world = useWorld();

describe("weight", () => {
  test("3 kB with no socket before interest, the chat on hover, and 35 kB in all", async () => {
    const init = () => {
      window.shifts = 0;
      new PerformanceObserver((list) => (window.shifts += list.getEntries().length)).observe({
        type: "layout-shift",
      });
    };
    const calls = `<script>${STUB} Turnpike("reset"); Turnpike("identify", "${await signIn("ann")}");
      Turnpike("profile", { plan: "pro" }); Turnpike("event", "seen");</script>`;
    const chat = await world.visit({ flow: dressed, init, head: calls });
    await chat.page.getByText("Looking for something?").waitFor();
    expect(await world.gzippedBytes(chat)).toBeLessThanOrEqual(3_000);

    await chat.button("Open chat").hover();
    await chat.page.locator(".panel").waitFor({ state: "attached" });
    expect(chat.sockets).toEqual([]);
    expect(await chat.page.evaluate(() => [window.shifts, localStorage.length])).toEqual([0, 0]);

    world.model.queue("**Gladly.**");
    await chat.open();
    await chat.say("Help");
    await chat.expectTexts("Hello there.", "Help", "Gladly.");
    expect(await world.gzippedBytes(chat)).toBeLessThanOrEqual(35_000);
  });

  test("focus fetches the chat too, and only hashed files are cached for good", async () => {
    const chat = await world.visit();
    const fetched = chat.page.waitForResponse(/hashed\/chat-/);
    await chat.button("Open chat").focus();
    expect((await fetched).headers()["cache-control"]).toBe("public, max-age=31536000, immutable");
    for (const path of ["/widget.js", "/widget/chat.js", "/widget/mount.js"]) {
      expect((await fetch(world.server.url + path)).headers.get("cache-control")).not.toContain("immutable");
    }
  });

  test("a page from before a deploy still gets its chat, language and attachments", async () => {
    const chat = await world.visit({ flow: gallery(world.site.url), lang: "de" });
    // The first request for each chunk names a hash that the Worker no longer has.
    const asked = new Set();
    await chat.page.route(/hashed\//, (route) => {
      const url = route.request().url();
      if (asked.has(url)) return route.continue();
      asked.add(url);
      return route.continue({ url: url.replace(/-\w+\.js/, "-gone.js") });
    });
    await chat.button("Chat öffnen").click();
    await chat.button("Form").click();
    await chat.button("Absenden").waitFor();
    expect(asked.size).toBe(3);
  });

  test("a chat that failed to load is fetched again on the next click", async () => {
    const chat = await world.visit();
    await chat.page.route(/\/widget\//, (route) => route.abort());
    await chat.button("Open chat").click();
    await expect.poll(() => chat.console.join()).toContain("did not load");
    await chat.page.unrouteAll();
    await chat.button("Open chat").click();
    await chat.expectTexts("Hello there.");
    expect(await chat.log.isVisible()).toBe(true);
  });
});

describe("a difficult page", () => {
  test("a strict CSP with Trusted Types, and storage that throws", async () => {
    const { url } = world.server;
    const policy = `default-src 'none'; script-src ${url}; connect-src ${url} ${url.replace("http", "ws")}; img-src 'self'; style-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'`;
    const init = () => {
      window.violations = [];
      addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective));
      for (const area of ["localStorage", "sessionStorage"]) {
        Object.defineProperty(window, area, {
          get() {
            throw new DOMException("Denied", "SecurityError");
          },
        });
      }
    };
    const chat = await world.visit({
      flow: gallery(world.site.url),
      headers: { "content-security-policy": policy },
      init,
    });
    await chat.open();
    for (const choice of ["Text", "Cards", "Choose Polar"]) await chat.button(choice).click();
    await chat.log.getByText("Thank you.").waitFor();
    expect(await style(chat.page.locator(".panel"), "width")).toBe("400px");
    await chat.button("Close chat").click();
    await chat.open();
    expect(await chat.texts()).toContain("Thank you.");
    expect(await chat.page.evaluate(() => violations)).toEqual([]);
  });

  test("storage that is full or holds rubbish", async () => {
    const init = () => {
      Storage.prototype.getItem = () => "{not json";
      Storage.prototype.setItem = () => {
        throw new DOMException("Full", "QuotaExceededError");
      };
    };
    const chat = await world.openChat({ init });
    expect(await chat.texts()).toEqual(["Hello there."]);
  });

  test("the page's styles do not reach the widget, nor the widget's the page", async () => {
    const flow = await world.publish();
    const hostile = `<style>html{font-size:62.5%} body{direction:rtl} *,*::before{content:"x"!important;color:red!important;font:italic 30px/3 serif!important;letter-spacing:4px!important;text-transform:uppercase!important;margin:9px!important;border:3px solid!important;box-sizing:content-box!important;text-align:center!important} turnpike-chat,div,button{display:none!important;transform:scale(2)!important}</style>`;
    const looks = [];
    for (const head of ["", hostile]) {
      const chat = await world.visit({ flow, head, body: () => "", device: { reducedMotion: "reduce" } });
      const pageLook = () =>
        chat.page.evaluate(() => [
          document.styleSheets.length + document.adoptedStyleSheets.length,
          ...[...document.querySelectorAll("html, body, h1")].map((element) => {
            const computed = getComputedStyle(element);
            return [...computed].map((name) => computed.getPropertyValue(name)).join();
          }),
        ]);
      const before = await pageLook();
      await chat.page.evaluate(
        ([src, id]) => {
          const script = Object.assign(document.createElement("script"), { src });
          script.dataset.flow = id;
          document.head.append(script);
        },
        [`${world.server.url}/widget.js`, flow],
      );
      await chat.open();
      await chat.settled();
      expect(await pageLook()).toEqual(before);
      looks.push(
        await chat.page.locator(".panel, .launcher, .bubble, h2, textarea").evaluateAll((elements) =>
          elements.map((element) => {
            const { font, color, letterSpacing, textTransform, textAlign } = getComputedStyle(element);
            return [
              element.getBoundingClientRect().toJSON(),
              font,
              color,
              letterSpacing,
              textTransform,
              textAlign,
            ];
          }),
        ),
      );
    }
    expect(looks[1]).toEqual(looks[0]);
  });

  test("the tag twice makes one widget", async () => {
    const chat = await world.openChat({ body: (tag) => tag + tag });
    expect(await chat.page.locator("turnpike-chat").count()).toBe(1);
    expect(chat.sockets).toHaveLength(1);
  });

  test("the body is replaced in the middle of a reply", async () => {
    const gate = createGate();
    world.model.queue({ text: ["Line.\n\n".repeat(40), gate, "The end."] });
    const chat = await world.openChat();
    await chat.say("Go");
    await chat.log.getByText("Line.").nth(39).waitFor();
    await chat.page.evaluate(() => document.body.replaceWith(document.createElement("body")));
    await expect.poll(() => chat.log.evaluate((log) => log.scrollTop)).toBeGreaterThan(0);
    gate.release();
    await chat.expectTexts("Hello there.", "Go", `${"Line.\n\n".repeat(40)}The end.`);
    expect(chat.sockets).toHaveLength(1);
  });

  test("the page's shortcuts are silent while typing", async () => {
    const head = `<script>heard = []; for (const type of ["keydown", "keypress", "keyup"]) for (const capture of [true, false])
      document.addEventListener(type, (event) => { heard.push(event.key); event.preventDefault(); }, capture);</script>`;
    world.model.queue("Noted.");
    const chat = await world.openChat({ head });
    await chat.page.keyboard.type("s/ k?\n");
    await chat.expectTexts("Hello there.", "s/ k?", "Noted.");
    expect(await chat.page.evaluate(() => heard)).toEqual([]);
  });

  test.each([
    [
      "is not allowed",
      { ...assistant, access: { origins: ["https://shop.example"] } },
      /Add "http:.*" to access\.origins/,
    ],
    ["names no flow", "missing", /No flow "missing" is published/],
  ])("a page that %s shows nothing, and its console says why", async (_, flow, message) => {
    const chat = await world.visit({ flow });
    await expect.poll(() => chat.console.join()).toMatch(message);
    expect(await chat.page.locator("turnpike-chat").count()).toBe(0);
  });
});
