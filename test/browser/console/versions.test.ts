import { describe, expect, test } from "vitest";
import { button, card, dialog, draftOf, MENU, openTab, select, textbox, useEditing } from "./editing.ts";
import { expectAccessible, signIn } from "./support.ts";

const { app, edit } = useEditing();

const read = async (id: string, query = "") => (await app.server.api("GET", `/api/flows/${id}${query}`)).body;

async function save(page, version: number) {
  await button(page, "Save draft").click();
  await page.getByText(`Saved as version ${version}.`).waitFor();
}

test("a draft is saved, compared, published, rolled back and restored", async () => {
  const page = await edit("history", "settings");
  await textbox(page, "Name").fill("Main Menu");
  await page.keyboard.press("Control+s");
  await page.getByText("Draft 2").waitFor();
  expect((await read("history")).name).toBe("Menu");

  await openTab(page, "Versions");
  const changes = page.getByRole("list", { name: "Changes" });
  expect(await changes.getByRole("insertion").textContent()).toBe("Main ");
  await expectAccessible(page);
  await button(page, "Publish").click();
  await page.getByText("Version 2 is live.").waitFor();
  expect((await read("history")).name).toBe("Main Menu");

  await page.getByRole("link", { name: "Version 1" }).click();
  await button(page, "Make live").click();
  await button(dialog(page), "Make it live").click();
  await page.getByText("Version 1 is live.").waitFor();
  expect((await read("history")).name).toBe("Menu");
  await button(page, "Restore").click();
  await page.getByText("as a copy of version 1").waitFor();
  expect(await draftOf(page)).toEqual(MENU);
  await button(page, "Undo").first().click();
  expect((await draftOf(page)).name).toBe("Main Menu");
});

describe("two editors", () => {
  test("are told of each other, and both keep their work", async () => {
    const [ada, bob] = [await edit("shared", "settings"), await app.open("#/flows/shared/settings")];
    await textbox(ada, "Name").fill("Ada's");
    await textbox(ada, "Rules").fill("Be kind.");
    await textbox(bob, "Name").fill("Bob's");
    await textbox(bob, "Prompt").fill("You help.");
    await save(ada, 2);

    await button(bob, "Publish").click();
    await dialog(bob).getByText("Be kind.").waitFor();
    expect(await read("shared", "/versions")).toMatchObject({ latest: 2, published: 1 });
    expect(await button(bob, "Bring in their changes").isDisabled()).toBe(true);
    await expectAccessible(bob);
    await bob.getByRole("radio", { name: "Keep mine" }).check();
    await button(bob, "Bring in their changes").click();
    await save(bob, 3);
    expect(await read("shared", "?draft=true")).toEqual({
      ...MENU,
      name: "Bob's",
      rules: "Be kind.",
      prompt: "You help.",
    });
  });

  test("in two tabs of one browser share one draft", async () => {
    const first = await edit("tabs", "settings");
    const second = await first.context().newPage();
    await second.goto(first.url());
    await signIn(second);
    await textbox(second, "Rules").waitFor();
    await textbox(first, "Name").fill("From the first");
    await expect.poll(() => textbox(second, "Name").inputValue()).toBe("From the first");
    await textbox(second, "Rules").fill("From the second");
    await save(second, 2);
    await first.getByText("Draft 2").waitFor();
    await textbox(first, "Prompt").fill("And the first again");
    await save(first, 3);
    expect(await read("tabs", "?draft=true")).toMatchObject({
      name: "From the first",
      rules: "From the second",
    });
  });
});

test("a closed tab loses no draft, even one with errors that someone has since saved over", async () => {
  const page = await edit("closing", "canvas");
  await card(page, "bye").click();
  await textbox(page, "Message").fill("Bye {{nobody}}");
  const [context, address] = [page.context(), page.url()];
  await page.close();
  await app.server.putFlow("closing", { ...MENU, name: "Renamed" });

  const again = await context.newPage();
  await again.goto(address);
  await signIn(again);
  await button(again, "Bring in their changes").click();
  expect(await draftOf(again)).toMatchObject({
    name: "Renamed",
    nodes: { bye: { message: "Bye {{nobody}}" } },
  });
});

test("a save with no network says so, and keeps the draft for another try", async () => {
  const page = await edit("offline", "settings");
  await textbox(page, "Name").fill("Written offline");
  await page.context().setOffline(true);
  await button(page, "Save draft").click();
  await page.getByText("The server cannot be reached.").waitFor();
  await page.context().setOffline(false);
  await save(page, 2);
  expect((await read("offline", "?draft=true")).name).toBe("Written offline");
});

describe("a save whose answer never came is not taken for someone else's", () => {
  async function saveUnanswered(id: string) {
    const page = await edit(id, "settings");
    await textbox(page, "Name").fill("Got through");
    await page.route("**/*?draft=true", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await button(page, "Save draft").click();
    await page.getByText("The server cannot be reached.").waitFor();
    return page;
  }

  test("on another try", async () => {
    const page = await saveUnanswered("again");
    await button(page, "Publish").click();
    await page.getByText("Version 2 is live.").waitFor();
    expect((await read("again")).name).toBe("Got through");
  });

  test("on coming back", async () => {
    const page = await saveUnanswered("back");
    await page.reload();
    await expect.poll(() => page.getByRole("status").first().textContent()).toBe("Version 1 is liveDraft 2");
    await page.getByRole("link", { name: "Flows" }).click();
    expect(await page.locator("li", { hasText: "Got through" }).last().textContent()).not.toContain(
      "Unsaved",
    );
  });
});

test("the last version in the list is compared with the one before it", async () => {
  for (let version = 1; version <= 50; version++)
    await app.server.putFlow("many", { ...MENU, name: `Name ${version}` });
  const page = await edit("many", "versions/2");
  const changes = page.getByRole("list", { name: "Changes" }).getByRole("listitem");
  await expect.poll(() => changes.allTextContents()).toEqual(["ChangednameName 12"]);
  await button(page, "Show older").click();
  await page.getByRole("link", { name: /^Version 1 / }).click();
  await expect.poll(() => select(page, "Compared with").inputValue()).toBe("");
});

test("undo in a box that is not yet part of the flow leaves the draft alone", async () => {
  const page = await edit("undoing", "settings");
  await textbox(page, "Name").fill("Kept");
  await openTab(page, "Conversations");
  await page.getByRole("searchbox").press("Control+z");
  await openTab(page, "Canvas");
  await card(page, "ask").click();
  await textbox(page, "ID").pressSequentially("x");
  await page.keyboard.press("Control+z");
  expect(await textbox(page, "ID").inputValue()).toBe("ask");
  expect(await draftOf(page)).toEqual({ ...MENU, name: "Kept" });
});

test("a flow is deleted only after a question", async () => {
  const page = await edit("doomed", "settings");
  await button(page, "Delete the flow").click();
  await page.keyboard.press("Escape");
  await button(page, "Delete the flow").click();
  await expectAccessible(page);
  await button(page, "Delete for good").click();
  await page.getByText("Deleted doomed.").waitFor();
  expect((await app.server.api("GET", "/api/flows/doomed")).status).toBe(404);
});

describe("a flow's tests", () => {
  test("are written in a form and run, and one that fails stops publishing", async () => {
    const page = await edit("tested", "tests");
    await button(page, "New test").click();
    await select(page, "Steps 1: what happens").selectOption("The visitor taps");
    await textbox(page, "Tap").fill("Leave");
    await page.getByRole("button", { name: /^Expect/ }).click();
    await select(page, "Node").selectOption("ask");
    await button(page, "Run the tests").click();
    await page.getByRole("alert").getByText("bye").waitFor();
    await expectAccessible(page);

    await button(page, "Publish").click();
    await dialog(page)
      .getByRole("button", { name: /expect/ })
      .click();
    await select(page, "Node").selectOption("bye");
    await page.getByRole("link", { name: "All tests" }).click();
    await button(page, "Run the tests").click();
    await page.getByText("1 passed, 0 failed. They take 1 of 3 edges.").waitFor();
    expect((await read("tested", "/versions")).latest).toBe(1);
  });

  test("can be kept from Try it", async () => {
    const page = await edit("kept", "canvas");
    await button(page, "Try it").click();
    await button(page, "Leave").click();
    await page.getByRole("log").getByText("Bye then.").waitFor();
    await button(page, "Keep as a test").click();
    await button(page, "Open").click();
    await button(page, "Run the tests").click();
    await page.getByText("Passed", { exact: true }).waitFor();
    expect((await draftOf(page)).tests[0].steps).toHaveLength(1);
  });
});
