import { describe, expect, onTestFinished, test } from "vitest";
import { serveSite } from "../../support/browser.ts";
import { bolnaSample, retellSample } from "../../support/foreign-flows.ts";
import { OPERATOR_TOKEN, SERVER_TOKEN, startServer } from "../../support/server.ts";
import { button, card, dialog, draftOf, MENU, openTab, pickType, select, textbox } from "./editing.ts";
import { expectAccessible, signIn, useConsole } from "./support.ts";

const app = useConsole();

test("from signing in to a bot drawn from nothing, on another site, with no JSON", async () => {
  const page = await app.open("", { token: null, permissions: ["clipboard-read", "clipboard-write"] });
  await expectAccessible(page);
  await signIn(page);
  await page.getByText("Make your first flow").waitFor();
  await button(page, "New flow").click();
  await textbox(page, "Name").fill("News desk");
  await expectAccessible(page);
  await button(page, "Create").click();

  await card(page, "welcome").click();
  await button(page, "Add a quick reply").click();
  await page.keyboard.type("Subscribe");
  await button(page, "Add node").click();
  await pickType(page, "Ask");
  await textbox(page, "Message").and(page.locator(":focus")).fill("What is your email?");
  await select(page, "Collect").selectOption("New variable…");
  await textbox(dialog(page), "Name").fill("email");
  await select(page, "Holds").selectOption("Email address");
  await button(page, "Create").click();
  await button(page, "Add node").click();
  await pickType(page, "End");
  await textbox(page, "Message").fill("Thanks, ");
  await select(page, "Insert a variable in Message").selectOption("email");
  await expectAccessible(page);

  const pages = {};
  const site = await serveSite(pages);
  onTestFinished(site.stop);
  await openTab(page, "Install");
  await textbox(page, "Origins 1").fill(site.url);
  await button(page, "Publish").click();
  await page.getByText("Version 2 is live.").waitFor();
  await button(page, "Copy the tag").click();
  await button(page, "Copied").waitFor();
  await expectAccessible(page);
  const tag = await page.evaluate(() => navigator.clipboard.readText());
  expect(tag).toBe(`<script async src="${app.server.url}/widget.js" data-flow="news-desk"></script>`);

  pages["/"] = `<!doctype html><title>Site</title><body>${tag}`;
  await page.goto(site.url);
  await button(page, "Open chat").click();
  await button(page, "Subscribe").click();
  await page.getByRole("log").getByText("What is your email?").waitFor();
  await textbox(page, "Message").fill("ada@example.com");
  await page.keyboard.press("Enter");
  await page.getByRole("log").getByText("Thanks, ada@example.com").waitFor();
});

test("from signing in to a template, in the owner's own words, on their site alone", async () => {
  const page = await app.open("", { permissions: ["clipboard-read", "clipboard-write"] });
  await button(page, "New flow").first().click();
  await page.getByRole("radio", { name: "Shop assistant" }).check();
  await button(page, "Create").click();
  await page.getByRole("list", { name: "Notes" }).getByText("find_order").waitFor();
  await card(page, "welcome").click();
  await textbox(page, "Message").fill("Welcome to Ada's.");
  await card(page, "menu").click();
  await textbox(page, "Quick replies 2").fill("");
  await page.keyboard.type("My parcel");

  const pages = {};
  const [site, stranger] = await Promise.all([serveSite(pages), serveSite(pages)]);
  onTestFinished(() => Promise.all([site.stop(), stranger.stop()]));
  await openTab(page, "Install");
  await textbox(page, "Origins 1").fill(site.url);
  await button(page, "Publish").click();
  await page.getByText("Version 2 is live.").waitFor();
  await button(page, "Copy the tag").click();
  await button(page, "Copied").waitFor();
  pages["/"] =
    `<!doctype html><title>Site</title><body>${await page.evaluate(() => navigator.clipboard.readText())}`;

  await page.goto(site.url);
  await button(page, "Open chat").click();
  await page.getByRole("log").getByText("Welcome to Ada's.").waitFor();
  await button(page, "My parcel").click();
  await page.getByRole("log").getByText("order number").waitFor();

  const refusal = page.waitForEvent("console", (message) => message.text().includes("access.origins"));
  await page.goto(stranger.url);
  expect((await refusal).text()).toContain(stranger.url);
});

describe("signing in", () => {
  test("a wrong token and a server's token are refused, and an operator's leads to the inbox alone", async () => {
    const page = await app.open("#/flows", { token: null });
    for (const [token, reason] of [
      ["wrong", "not valid"],
      ["pässwörd✓", "not valid"],
      [SERVER_TOKEN, "for servers"],
    ]) {
      await page.getByLabel("Token", { exact: true }).fill(token);
      await button(page, "Sign in").click();
      await page.getByRole("alert").getByText(reason).waitFor();
    }
    await signIn(page, OPERATOR_TOKEN);
    await page.locator('[aria-current="page"]', { hasText: "Inbox" }).first().waitFor();
    expect(await page.getByRole("navigation", { name: "Main" }).getByRole("link").count()).toBe(1);
  });

  test("the token lasts through a reload but not beyond the tab, under a policy with no inline code", async () => {
    const page = await app.open();
    const policy = (await page.reload()).headers()["content-security-policy"];
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toContain("'unsafe-");
    await button(page, "Sign out").waitFor();
    const other = await page.context().newPage();
    await other.goto(page.url());
    await button(other, "Sign in").waitFor();
  });

  test("signing out of the device signs out its other tabs", async () => {
    const page = await app.open("", { token: null });
    await page.getByLabel("Stay signed in").check();
    await signIn(page);
    const other = await page.context().newPage();
    await other.goto(page.url());
    await button(other, "Sign out").click();
    await expect.poll(() => button(page, "Sign in").count()).toBe(1);
  });

  test("a server with no token yet names the setting", async () => {
    const closed = await startServer({ settings: { ADMIN_TOKEN: undefined } });
    onTestFinished(closed.stop);
    const page = await app.open("", { token: null });
    await page.goto(`${closed.url}/console/`);
    await page.getByLabel("Token", { exact: true }).fill("anything");
    await page.keyboard.press("Enter");
    expect(await page.getByRole("alert").textContent()).toContain("ADMIN_TOKEN is set");
  });

  test("a missing flow says so", async () => {
    const page = await app.open("#/flows/nothing");
    expect(await page.getByRole("alert").textContent()).toBe('There is no flow "nothing".');
    await expectAccessible(page);
  });
});

describe("a new flow", () => {
  test.for(["Support agent", "Lead capture", "Returns"])(
    "from %s is saved with no problems",
    async (name) => {
      const page = await app.open();
      await button(page, "New flow").first().click();
      await page.getByRole("radio", { name }).check();
      await button(page, "Create").click();
      await page.getByText("No problems").waitFor();
      expect(await page.getByRole("status").first().textContent()).toBe("Not publishedDraft 1");
    },
  );

  const choose = (page, content) =>
    page
      .getByLabel("Import a file")
      .setInputFiles({ name: "flow.json", mimeType: "application/json", buffer: Buffer.from(content) });

  test.for([
    ["bolna", bolnaSample],
    ["retell", retellSample],
  ])("comes from a %s file, with its notes", async ([id, sample]) => {
    const page = await app.open();
    await button(page, "New flow").first().click();
    await choose(page, "not JSON");
    await dialog(page).getByRole("alert").waitFor();
    await choose(page, `\uFEFF${JSON.stringify(sample)}`);
    await textbox(page, "ID").fill(id);
    await button(page, "Create").click();
    await page.getByRole("list", { name: "Notes" }).waitFor();
    await expect.poll(() => page.locator(".node-card").count()).toBeGreaterThan(2);
  });

  test.for([
    ["UTF-8", Buffer.from(JSON.stringify({ ...MENU, name: "Café" }), "latin1")],
    ["already in its object", JSON.stringify(MENU).replace('"ask":', '"bye":')],
  ])("does not come from a file that would lose some of itself: %s", async ([reason, content]) => {
    const page = await app.open();
    await button(page, "New flow").first().click();
    await choose(page, content);
    await expect
      .poll(() => dialog(page).getByRole("alert").allTextContents())
      .toEqual([expect.stringContaining(reason)]);
    expect(await button(page, "Create").isDisabled()).toBe(true);
  });

  test("keeps its dialog when the file picker is cancelled", async () => {
    const page = await app.open();
    await button(page, "New flow").first().click();
    await textbox(page, "Name").fill("Still here");
    // As the browser sends it: a headless one has no picker to cancel.
    await page.getByLabel("Import a file").dispatchEvent("cancel", { bubbles: true });
    expect(await dialog(page).count()).toBe(1);
    await page.keyboard.press("Escape");
    await dialog(page).waitFor({ state: "detached" });
  });

  test("comes from a Turnpike file even if that has errors", async () => {
    const page = await app.open();
    await button(page, "New flow").first().click();
    await choose(page, JSON.stringify({ ...MENU, name: "Faulty", start: "gone" }));
    await button(page, "Create").click();
    await button(page, "1 error").waitFor();
    expect(await draftOf(page)).toEqual({ ...MENU, name: "Faulty", start: "gone" });
  });
});
