import { expect, test } from "vitest";
import { createGate } from "../../support/model-server.ts";
import { OPERATOR_TOKEN } from "../../support/server.ts";
import { PHONE } from "../widget/support.ts";
import {
  button,
  confirm,
  desk,
  frontDesk,
  inboxLink,
  log,
  reply,
  replyBox,
  rows,
  said,
  useDesk,
} from "./desk.ts";
import { expectAccessible } from "./support.ts";

const world = useDesk();
const { app, api, publish, converse, operator } = world;

test("a request arrives live, and is claimed, answered, handed back and closed", async () => {
  const flow = await publish();
  const page = await app.open("#/inbox", { token: OPERATOR_TOKEN });
  await page.getByText("Nobody is waiting").waitFor();
  await expectAccessible(page);

  const chat = await world.visitor(flow);
  await chat.say("My tent <b>leaks</b>");
  await rows(page, "Waiting").filter({ hasText: "My tent <b>leaks</b>" }).click();
  expect(await inboxLink(page).textContent()).toBe("Inbox1 to answer");
  await expect.poll(() => page.title()).toBe("(1) Inbox · Turnpike");
  await expect.poll(() => said(page)).toEqual(["Hello there.", "My tent <b>leaks</b>", "One moment."]);
  await expectAccessible(page);

  await button(page, "Claim").click();
  await page.getByLabel("Your name").fill("Ada");
  await page.keyboard.press("Enter");
  await expect.poll(() => replyBox(page).evaluate((box) => box.matches(":focus"))).toBe(true);
  await chat.page.getByText("Ada", { exact: true }).waitFor();
  await rows(page, "Yours").waitFor();
  expect(await inboxLink(page).textContent()).toBe("Inbox");

  await page.keyboard.type("Sorry! *Where*?");
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.type("At a seam?");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await chat.texts()).at(-1)).toBe("Sorry! *Where*?\nAt a seam?");
  await chat.log.getByText("Ada").first().waitFor();
  await chat.say("At the door");
  await expect
    .poll(async () => (await said(page)).slice(3))
    .toEqual(["Sorry! *Where*?\nAt a seam?", "At the door"]);
  await expectAccessible(page);

  await button(page, "Hand back").click();
  await chat.log.getByText("The bot again.").waitFor();
  await page.getByText("Nobody is waiting").waitFor();

  await button(page, "Take over").click();
  await button(page, "Close").click();
  await confirm(page, "Close it");
  await desk(page).getByText("This conversation has ended.").waitFor();
  await expect.poll(() => chat.received.findLast((frame) => frame.presence).presence.status).toBe("closed");
});

test("of two operators who claim at once one wins, and the other can take it only on purpose", async () => {
  const id = await converse(await publish(), ["Help"]);
  const pages = { Ada: await operator("Ada", `#/inbox/${id}`), Ben: await operator("Ben", `#/inbox/${id}`) };
  // Each claim is held back until both are on their way.
  const both = Promise.withResolvers<void>();
  let sent = 0;
  for (const page of Object.values(pages)) {
    await page.route("**/operator", async (route) => {
      if (++sent === 2) both.resolve();
      await both.promise;
      await route.continue();
    });
    await button(page, "Claim").click();
  }
  await expect.poll(async () => (await api("GET", `/conversations/${id}`)).operator).toBeDefined();
  const { operator: winner } = await api("GET", `/conversations/${id}`);
  const loser = winner === "Ada" ? "Ben" : "Ada";
  await pages[loser].getByRole("region", { name: "Notifications" }).getByText(`${winner} holds`).waitFor();
  await desk(pages[loser]).getByText(`${winner} holds this conversation.`).waitFor();
  expect(await replyBox(pages[loser]).count()).toBe(0);
  await rows(pages[loser], "With colleagues").waitFor();

  await replyBox(pages[winner]).fill("Half a thought");
  await button(pages[loser], "Take it from them").click();
  await confirm(pages[loser], "Take it");
  await reply(pages[loser], "Mine now");
  await desk(pages[winner]).getByText(`${loser} holds this conversation.`).waitFor();
  await log(pages[winner]).getByText("Mine now").waitFor();

  await button(pages[winner], "Take it from them").click();
  await confirm(pages[winner], "Take it");
  expect(await replyBox(pages[winner]).inputValue()).toBe("Half a thought");
});

test("a reply whose answer was lost is sent once, and a refused one is kept", async () => {
  const id = await converse(await publish({ ...frontDesk(), access: { limits: { messageLength: 20 } } }), [
    "Help",
  ]);
  const page = await operator("Ada", `#/inbox/${id}`);
  await button(page, "Claim").click();
  await replyBox(page).fill("Only once");
  await page.route("**/operator", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await button(page, "Send").click();
  await page.getByRole("alert").getByText("Not sent. The server cannot be reached.").waitFor();
  await expectAccessible(page);
  await page.reload();
  await button(page, "Send").click();
  await expect.poll(() => replyBox(page).inputValue()).toBe("");
  const { messages } = await api("GET", `/conversations/${id}`);
  expect(messages.filter(({ role }) => role === "operator")).toHaveLength(1);

  await replyBox(page).fill("Far more than twenty characters");
  await button(page, "Send").click();
  await page.getByRole("alert").getByText("20 characters at most").waitFor();
  expect(await replyBox(page).inputValue()).toBe("Far more than twenty characters");
});

test.for([
  ["Send", "A reply was not sent. The server cannot be reached."],
  ["Hand back", "The server cannot be reached."],
])("a failure of %s is told even after the operator has moved on", async ([name, told]) => {
  const id = await converse(await publish(), ["Help"]);
  const page = await operator("Ada", `#/inbox/${id}`);
  await button(page, "Claim").click();
  await replyBox(page).fill("On its way");
  const gate = createGate();
  await page.route("**/operator", (route) => gate.pass().then(() => route.abort()));
  await button(page, name).click();
  await inboxLink(page).click();
  await page.getByText("No conversation is open").waitFor();
  gate.release();
  await expect.poll(() => page.getByRole("region", { name: "Notifications" }).textContent()).toBe(told);
});

test("a request that timed out is missed, and can be claimed or removed", async () => {
  const timeout = { on: "timeout", seconds: 1 };
  const goesOn = await publish(frontDesk({ edges: [{ to: "hello" }, { ...timeout, to: "back" }] }));
  const ending = frontDesk({ edges: [{ to: "hello" }, { ...timeout, to: "back" }] });
  ending.nodes.back = { type: "end", message: "Write to us." };
  const [, ended] = [await converse(goesOn, ["Still here"]), await converse(await publish(ending), ["Gone"])];
  const page = await operator("Ada", `#/inbox/${ended}`);
  await expect.poll(() => rows(page, "Missed").count()).toBe(2);
  await desk(page).getByText("and nobody came. This conversation has ended.").waitFor();
  await button(page, "Remove from the inbox").click();
  await expect.poll(() => rows(page, "Missed").count()).toBe(1);

  await rows(page, "Missed").click();
  await button(page, "Claim").click();
  await reply(page, "Sorry for the wait");
  expect(await rows(page, "Yours").textContent()).toContain("Still here");
});

test("requests past the first page are a button away", async () => {
  const flow = await publish({ name: "Queue", start: "person", nodes: { person: { type: "transfer" } } });
  const first = await converse(flow, ["The first to ask"]);
  for (let batch = 0; batch < 10; batch++)
    await Promise.all(Array.from({ length: 20 }, () => converse(flow)));
  await expect.poll(async () => (await api("GET", "/inbox?limit=200")).next).toBeDefined();
  const page = await app.open("#/inbox");
  await expect.poll(() => rows(page, "Waiting").count()).toBe(200);
  expect(await inboxLink(page).textContent()).toBe("Inbox99+ to answer");
  await button(page, "Show older requests").click();
  await expect.poll(() => rows(page, "Waiting").first().getAttribute("href")).toBe(`#/inbox/${first}`);
  expect(await button(page, "Show older requests").count()).toBe(0);
});

test("the operators' token reaches the inbox and transcripts, and nothing else", async () => {
  const flow = await publish();
  const id = await converse(flow);
  const page = await app.open(`#/flows/${flow}/settings`, { token: OPERATOR_TOKEN });
  const refused = [];
  page.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
  await page.getByRole("heading", { name: "Inbox" }).waitFor();
  expect(await page.getByRole("navigation", { name: "Main" }).getByRole("link").allTextContents()).toEqual([
    "Inbox",
  ]);

  await page.getByLabel("Show").selectOption(flow);
  await rows(page).click();
  await button(page, "Take over").waitFor();
  expect(page.url()).toContain(`#/inbox/flow/${flow}/${id}`);
  const details = page.getByRole("region", { name: "Details" });
  expect(await details.locator("a, button").allTextContents()).toEqual(["Copy the id"]);
  expect(await log(page).locator("details").count()).toBe(0);
  expect(refused).toEqual([]);
  await expectAccessible(page);

  const ofFlow = ["", "/versions", "/figures", "/export"].map((end) => `GET /flows/${flow}${end}`);
  const ofConversation = [
    `GET /conversations/${id}/trace`,
    `GET /conversations/${id}/test`,
    `DELETE /conversations/${id}`,
  ];
  for (const call of ["GET /flows", "GET /knowledge", ...ofFlow, ...ofConversation]) {
    const [method, path] = call.split(" ");
    const headers = { authorization: `Bearer ${OPERATOR_TOKEN}` };
    expect((await app.server.api(method, `/api${path}`, undefined, headers)).status, call).toBe(403);
  }
});

test("on a phone, the list and the conversation take turns", async () => {
  await converse(await publish(), [`Long${"g".repeat(300)}`], {
    user: { id: `${"u".repeat(80)}@shop.example` },
  });
  const page = await operator("Ada", "#/inbox", PHONE);
  const overflows = () => page.locator("main").evaluate((main) => main.scrollWidth > main.clientWidth);
  await rows(page, "Waiting").waitFor();
  expect(await overflows()).toBe(false);
  await rows(page, "Waiting").tap();
  await button(page, "Claim").tap();
  await replyBox(page).fill("Two");
  await replyBox(page).press("Enter");
  await page.keyboard.type("lines");
  await button(page, "Send").tap();
  await expect.poll(async () => (await said(page)).at(-1)).toBe("Two\nlines");
  expect([await rows(page, "Yours").count(), await overflows()]).toEqual([0, false]);
  await expectAccessible(page);

  await button(page, "Details").tap();
  await page.getByRole("heading", { name: "Variables" }).waitFor();
  expect(await overflows()).toBe(false);
  await page.getByRole("link", { name: "Back to the list" }).tap();
  await rows(page, "Yours").waitFor();
});
