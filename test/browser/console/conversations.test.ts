import { readFile } from "node:fs/promises";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { createGate } from "../../support/model-server.ts";
import { assistant, gallery, MEDIA } from "../widget/flows.ts";
import { button, confirm, log, rows, said, useDesk } from "./desk.ts";
import { expectAccessible } from "./support.ts";

const world = useDesk();
const { app, api, publish, converse, say } = world;

const NOTES = {
  name: "Notes",
  start: "ask",
  variables: { note: { type: "text", description: "A note" } },
  nodes: {
    ask: { type: "ask", message: "Your note?", collect: ["note"], edges: [{ to: "bye" }] },
    bye: { type: "end", message: "Noted." },
  },
};

const searchBox = (page) => page.getByRole("searchbox");
const details = (page) => page.getByRole("region", { name: "Details" });
const hashOf = (page) => new URL(page.url()).hash;
const listed = (flow, count, query = "") =>
  expect
    .poll(
      async () => (await api("GET", `/flows/${flow}/conversations?limit=200${query}`)).conversations.length,
    )
    .toBe(count);

async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

test("the list is paged, searched and filtered, and its address holds all of that", async () => {
  const flow = await publish(NOTES);
  const page = await app.open(`#/flows/${flow}/conversations`);
  await page.getByText("No conversations yet").waitFor();
  await expectAccessible(page);
  const oldest = await converse(flow, ["50%/Zelt für zwei"]);
  await Promise.all(Array.from({ length: 51 }, () => converse(flow)));
  await listed(flow, 52);
  await page.reload();

  await expect.poll(() => rows(page).count()).toBe(50);
  // The second click comes while the first page is still in view.
  const gate = createGate();
  await page.route("**/conversations?after=*", (route) => gate.pass().then(() => route.continue()), {
    times: 1,
  });
  await button(page, "Older").click();
  await gate.reached;
  await button(page, "Older").click();
  gate.release();
  await expect.poll(() => rows(page).count()).toBe(2);
  await button(page, "Newer").click();
  await expect.poll(() => rows(page).count()).toBe(50);
  await button(page, "Older").click();
  await page.reload();
  await expect.poll(() => rows(page).count()).toBe(2);
  await button(page, "Newer").click();
  await expect.poll(() => rows(page).count()).toBe(50);

  await searchBox(page).pressSequentially("50%/zelt fur");
  await expect.poll(() => hashOf(page)).toContain("zelt%20fur");
  await button(page.getByRole("group", { name: "Status" }), "Closed").click();
  await rows(page).filter({ hasText: "Zelt für zwei" }).click();
  expect(hashOf(page)).toBe(
    `#/flows/${flow}/conversations/status/closed/search/50%25%2Fzelt%20fur/${oldest}`,
  );
  await page.reload();
  await expect.poll(() => said(page)).toEqual(["Your note?", "50%/Zelt für zwei", "Noted."]);
  expect([await searchBox(page).inputValue(), await rows(page).count()]).toEqual(["50%/zelt fur", 1]);
  await expectAccessible(page);

  await button(page.getByRole("group", { name: "Status" }), "Open").click();
  await page.getByText("Nothing matches").waitFor();
  await page.goBack();
  await expect.poll(() => rows(page).count()).toBe(1);
  await page.goForward();
  await page.getByRole("link", { name: "Show all" }).click();
  await expect.poll(() => rows(page).count()).toBe(50);
  expect(await searchBox(page).inputValue()).toBe("");
});

test("a transcript shows every kind of message, and a visitor's markup as text", async () => {
  const flow = await publish(gallery("https://media.shop.example"));
  const hostile = "<img src=x onerror=alert(1)> **bold** [a](https://a.example)";
  const form = { values: { email: "nope", order: "12345", size: "M", gift: true } };
  const id = await converse(flow, [
    "Text",
    "Image",
    "Video",
    "Audio",
    "File",
    "Cards",
    hostile,
    "Form",
    form,
  ]);
  const page = await app.open("#/inbox");
  await page.route("https://media.shop.example/**", (route) =>
    route.fulfill(MEDIA[new URL(route.request().url()).pathname]),
  );
  await page.goto(`${app.server.url}/console/#/flows/${flow}/conversations/${id}`);

  const transcript = log(page);
  await transcript.getByRole("cell", { name: "Stove" }).waitFor();
  const picture = transcript.getByRole("img", { name: "The Ridge tent" });
  await picture.scrollIntoViewIfNeeded();
  await expect.poll(() => picture.evaluate((image) => image.naturalWidth)).toBe(600);
  for (const player of ["video", "audio"]) {
    await expect.poll(() => transcript.locator(player).evaluate((media) => media.duration)).toBe(1);
  }
  const file = transcript.getByRole("link", { name: "Manual.pdf" });
  expect(await file.getAttribute("href")).toBe("https://media.shop.example/manual.pdf");
  expect(await transcript.getByRole("list", { name: "Cards" }).innerText()).toContain("Choose Polar");
  expect(await transcript.getByRole("list", { name: "Quick replies" }).first().innerText()).toContain(
    "Goodbye",
  );
  expect(await transcript.locator(".said-form").last().innerText()).toMatch(/E-mail\s+nope\s+Please enter/);
  expect(await said(page)).toContain(hostile);
  await expectAccessible(page);
});

test("a picture that the console may not load is a link", async () => {
  const url = `${world.model.url}/tent.png`;
  const message = { text: `![Inline](${url})`, attachment: { type: "image", url, title: "The tent" } };
  const flow = await publish({ name: "Picture", start: "a", nodes: { a: { type: "end", message } } });
  const page = await app.open(`#/flows/${flow}/conversations/${await converse(flow)}`);
  expect(await log(page).getByRole("link", { name: "The tent" }).getAttribute("href")).toBe(url);
  expect(await log(page).locator("img").count()).toBe(0);
});

test("an open transcript grows, with each turn's trace, its errors and the visitor's ratings", async () => {
  world.model.queue({ text: "On **Monday**.", usage: { input: 900, output: 12 } }, { status: 400 });
  const flow = await publish(assistant);
  const chat = await world.visitor(flow);
  const page = await app.open(`#/flows/${flow}/conversations/${chat.conversation()}`);
  await log(page).getByText("Hello there.").waitFor();

  await chat.say("When?");
  await chat.log.getByText("Monday").waitFor();
  await chat.page.getByRole("button", { name: "Not helpful" }).last().click();
  await chat.say("And then?");
  await log(page).getByText("with an error").click();
  await log(page).getByText("The model failed").waitFor();
  await log(page).locator(".said", { hasText: "Monday" }).getByText("Rated unhelpful").waitFor();
  await log(page).getByText("912 tokens").click();
  await log(page).getByText("900 tokens in, 12 out").waitFor();
  await expectAccessible(page);
});

test("a transcript longer than a page is shown whole", async () => {
  const line = (n) => [
    `n${n}`,
    { type: "say", message: `Line ${n}`, edges: [{ to: n < 29 ? `n${n + 1}` : "wait" }] },
  ];
  const nodes = Object.fromEntries(Array.from({ length: 30 }, (_, n) => line(n)));
  nodes.wait = { type: "say", message: "More?", wait: true, edges: [{ to: "n0" }] };
  const flow = await publish({ name: "Long", start: "n0", nodes });
  const id = await converse(flow, ["1", "2", "3", "4", "5", "6", "7"]);
  const page = await app.open(`#/flows/${flow}/conversations/${id}`);
  await expect.poll(async () => (await said(page)).length).toBe(8 * 31 + 7);
  await say(id, "8");
  await expect.poll(async () => (await said(page)).length).toBe(9 * 31 + 8);
  const gap = await log(page).evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight);
  expect(gap).toBeLessThan(2);
});

test("an export holds what the filter shows, and a formula stays text", async () => {
  const flow = await publish(NOTES);
  const [id] = [await converse(flow, ["=SUM(A1) tent"]), await converse(flow, ["stove"])];
  await listed(flow, 2, "&status=closed");
  const page = await app.open(`#/flows/${flow}/conversations/search/tent/${id}`);

  await button(page, "Export").click();
  await expectAccessible(page);
  const csv = await downloaded(page, () => confirm(page, "Download"));
  expect(csv.name).toBe(`${flow}-conversations.csv`);
  expect(csv.text[0]).toBe("\uFEFF");
  const { data } = Papa.parse(csv.text, { header: true, skipEmptyLines: true });
  expect(data.map(({ text }) => text)).toEqual(["Your note?", "'=SUM(A1) tent", "Noted."]);

  await button(page, "Export").click();
  await page.getByRole("radio", { name: "JSON" }).check();
  await page.route("**/export?*", (route) => route.abort(), { times: 1 });
  await confirm(page, "Download");
  await page.getByRole("alert").getByText("The server cannot be reached.").waitFor();
  const json = await downloaded(page, () => confirm(page, "Download"));
  expect(JSON.parse(json.text).conversations).toMatchObject([{ id, variables: { note: "=SUM(A1) tent" } }]);

  const one = JSON.parse((await downloaded(page, () => button(page, "Download as JSON").click())).text);
  expect([one.id, one.messages.length, one.trace[0].type]).toEqual([id, 3, "start"]);
});

test("erasure takes the conversation, and the user's memory when asked", async () => {
  const flow = await publish({ ...NOTES, variables: { note: { ...NOTES.variables.note, scope: "memory" } } });
  const user = { user: { id: "ada/1@shop.example" } };
  const id = await converse(flow, ["A secret"], user);
  const remembered = async () => (await api("POST", `/flows/${flow}/conversations`, user)).variables.note;
  await expect.poll(remembered).toBe("A secret");
  const page = await app.open(`#/flows/${flow}/conversations/search/secret/${id}`);
  await details(page).getByText("ada/1@shop.example").waitFor();
  await rows(page).first().waitFor();

  await button(page, "Erase").click();
  await page.getByLabel("Also erase what the flow remembers").check();
  await expectAccessible(page);
  await confirm(page, "Erase for good");
  await page.getByText("Nothing matches").waitFor();
  expect(await remembered()).toBeUndefined();
  await page.goto(`${page.url()}/${id}`);
  await page.getByText("This conversation is gone").waitFor();
  await expectAccessible(page);
});

test("a conversation becomes a test in the draft, which passes", async () => {
  world.model.queue("On Monday.");
  const flow = await publish(assistant);
  const page = await app.open(
    `#/flows/${flow}/conversations/${await converse(flow, ["When does it ship?"])}`,
  );
  await button(page, "Save as a test").click();
  await page.getByLabel("Name").fill("Shipping");
  await expectAccessible(page);
  await confirm(page, "Add to the draft");
  await button(page, "Save as a test").click();
  await page.getByLabel("Name").fill("Shipping");
  await confirm(page, "Add to the draft");
  await page.getByText("A test has that name already.").waitFor();
  await confirm(page, "Cancel");

  await button(page, "Save draft").click();
  await page.getByText("Saved as version").waitFor();
  expect(await api("POST", `/flows/${flow}/tests`, {})).toMatchObject({
    tests: [{ name: "Shipping", status: "passed" }],
  });
});

test("a list that does not load says so, and recovers", async () => {
  const flow = await publish(NOTES);
  const page = await app.open("#/inbox");
  await page.route("**/conversations", (route) => route.abort());
  await page.goto(`${app.server.url}/console/#/flows/${flow}/conversations`);
  await page.getByRole("alert").getByText("The server cannot be reached.").waitFor();
  await expectAccessible(page);
  await page.unrouteAll();
  await page.getByText("No conversations yet").waitFor();
});
