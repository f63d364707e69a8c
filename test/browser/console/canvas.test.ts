import { describe, expect, test } from "vitest";
import {
  button,
  card,
  centreOf,
  dialog,
  draftOf,
  drag,
  handleOf,
  inspector,
  MENU,
  openTab,
  pickType,
  select,
  textbox,
  useEditing,
} from "./editing.ts";
import { expectAccessible } from "./support.ts";

const { app, edit } = useEditing();

describe("the canvas", () => {
  test("a card shows its role, a preview and its edges", async () => {
    const page = await edit("cards");
    expect(await card(page, "menu").textContent()).toBe("menuStartWhat now?Say · 2 edges");
    expect(await card(page, "bye").textContent()).toContain("Closing");
    expect((await centreOf(card(page, "menu"))).y).toBeLessThan((await centreOf(card(page, "ask"))).y);
    expect(await draftOf(page)).toEqual(MENU);
  });

  test("nodes come by double-click, from a handle and onto an edge, and undo takes each back", async () => {
    const page = await edit("adding");
    await page.mouse.dblclick(220, 300);
    await expectAccessible(page);
    await pickType(page, "Logic");
    expect((await centreOf(card(page, "logic"))).x).toBeCloseTo(220, -1);

    await drag(page, handleOf(page, "logic"), { x: 220, y: 620 });
    await pickType(page, "Transfer");
    await drag(page, handleOf(page, "transfer"), await centreOf(card(page, "bye")));
    await inspector(page).getByRole("heading", { name: "transfer → bye" }).waitFor();

    await page.locator(".wire-label", { hasText: "Sign up" }).click();
    await button(page, "Insert node").click();
    await pickType(page, "Say");
    const { nodes } = await draftOf(page);
    expect(nodes.logic.edges).toEqual([{ to: "transfer" }]);
    expect(nodes.transfer.edges).toEqual([{ to: "bye" }]);
    expect(nodes.menu.edges[0]).toEqual({ choice: "Sign up", to: "say" });
    expect(nodes.say.edges).toEqual([{ to: "ask" }]);

    for (let step = 0; step < 4; step++) await button(page, "Undo").click();
    expect(await draftOf(page)).toEqual(MENU);
    for (let step = 0; step < 4; step++) await page.keyboard.press("Control+Shift+Z");
    expect((await draftOf(page)).nodes).toEqual(nodes);
  });

  test("a node is renamed with its references, retyped, copied, made the start and deleted", async () => {
    const page = await edit("changing");
    await card(page, "ask").click();
    await textbox(page, "ID").fill("$back");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("no $ first").waitFor();
    await textbox(page, "ID").fill("bye");
    await page.keyboard.press("Enter");
    await card(page, "bye_1").waitFor();
    await select(page, "Type").selectOption("Agent");
    await button(page, "Duplicate").click();
    await button(page, "Make start").click();
    const before = await draftOf(page);
    expect(before.start).toBe("bye_1_copy");
    expect(before.nodes.menu.edges[0].to).toBe("bye_1");
    expect(before.nodes.bye_1_copy).toMatchObject({
      type: "agent",
      instructions: "Your email?",
      collect: ["email"],
    });

    await card(page, "bye").click();
    await page.keyboard.press("Delete");
    const { nodes } = await draftOf(page);
    expect(Object.keys(nodes)).toEqual(["menu", "bye_1", "bye_1_copy"]);
    expect(nodes.menu.edges).toHaveLength(1);
    await button(page.getByRole("region", { name: "Notifications" }), "Undo")
      .last()
      .click();
    expect(await draftOf(page)).toEqual(before);
  });

  test("a drag is one step, a word typed is one step, and several cards move together", async () => {
    const page = await edit("moving");
    const place = async (name) => centreOf(card(page, name));
    const [menu, ask] = [await place("menu"), await place("ask")];
    await drag(page, card(page, "menu"), { x: menu.x - 300, y: menu.y });
    await expect.poll(async () => (await place("menu")).x).toBeLessThan(menu.x - 150);
    expect(await place("ask")).toEqual(ask);
    await card(page, "ask").click();
    await textbox(page, "Message").press("End");
    await page.keyboard.type(" Please");
    await page.keyboard.press("Control+z");
    expect(await textbox(page, "Message").inputValue()).toBe("Your email?");
    await page.keyboard.press("Control+z");
    await expect.poll(() => place("menu")).toEqual(menu);

    await page.keyboard.down("Control");
    await card(page, "menu").click();
    await page.keyboard.up("Control");
    await inspector(page).getByText("2 nodes").waitFor();
    await drag(page, card(page, "menu"), { x: menu.x - 300, y: menu.y });
    await expect.poll(async () => (await place("ask")).x).toBeLessThan(ask.x - 150);
  });

  test("a box selects cards, which the keys move and delete", async () => {
    const page = await edit("keys");
    const [ask, bye] = [await centreOf(card(page, "ask")), await centreOf(card(page, "bye"))];
    await page.keyboard.down("Shift");
    await page.mouse.move(ask.x + 330, ask.y - 70);
    await page.mouse.down();
    await page.mouse.move(bye.x - 330, bye.y + 70, { steps: 3 });
    await page.mouse.up();
    await page.keyboard.up("Shift");
    await inspector(page).getByText("2 nodes").waitFor();
    await page.keyboard.press("ArrowRight");
    await expect.poll(async () => (await centreOf(card(page, "bye"))).x).toBeGreaterThan(bye.x);
    await page.keyboard.press("Delete");
    expect(Object.keys((await draftOf(page)).nodes)).toEqual(["menu"]);
  });

  test("a dragged card keeps up with the pointer on every frame", async () => {
    const page = await edit("following");
    const { x, y } = await centreOf(card(page, "ask"));
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 10, y);
    const places = await card(page, "ask").evaluate(
      async (element, [left, clientY]) => {
        const seen = new Set();
        for (let step = 1; step <= 6; step++) {
          dispatchEvent(new MouseEvent("mousemove", { view: window, clientX: left + step * 20, clientY }));
          await new Promise(requestAnimationFrame);
          seen.add(element.style.transform);
        }
        return seen.size;
      },
      [x, y],
    );
    expect(places).toBe(6);
  });

  test("a problem shows on its card and field as one types, and stops publishing", async () => {
    const page = await edit("problems");
    await card(page, "bye").click();
    await textbox(page, "Message").fill("Bye {{emial}}.");
    await inspector(page)
      .locator('[data-path="nodes.bye.message"]')
      .getByText('Did you mean "email"?')
      .waitFor();
    await card(page, "bye").getByText("problem").waitFor({ state: "attached" });
    await expectAccessible(page);

    await openTab(page, "Settings");
    await button(page, "Publish").click();
    await dialog(page)
      .getByRole("button", { name: /Did you mean/ })
      .click();
    await textbox(inspector(page), "Message").fill("Bye.");
    await page.getByText("No problems").waitFor();
    expect((await app.server.api("GET", "/api/flows/problems/versions")).body.latest).toBe(1);
  });

  test("an edge's trigger and condition are set by form, with the value in its variable's type", async () => {
    const page = await edit("edges", "canvas", { ...MENU, timezone: "UTC" });
    await card(page, "ask").click();
    await select(page, "Add an edge").selectOption("menu");
    await select(page, "Condition: variable").fill("system.hour");
    await select(page, "Condition: test").selectOption("is at least");
    await textbox(page, "Condition: value").fill("17");
    await button(page, "And, or").click();
    await button(page, "Any of these").click();
    await select(page, "Condition 2: variable").fill("email");
    await select(page, "Condition 2: test").selectOption("is empty");
    await expectAccessible(page);
    await button(page, "Back to ask").click();
    await button(page, "Move edge 2 up").click();
    const any = [
      { var: "system.hour", op: "gte", value: 17 },
      { var: "email", op: "empty" },
    ];
    expect((await draftOf(page)).nodes.ask.edges).toEqual([{ if: { any }, to: "menu" }, { to: "bye" }]);
  });

  test("traffic shows along the edges, and where visitors left", async () => {
    const page = await edit("traffic");
    for (const choice of ["Sign up", "Sign up", "Leave"]) {
      const { body } = await app.server.api("POST", "/api/flows/traffic/conversations", {});
      await app.server.api("POST", `/api/conversations/${body.id}/messages`, { choice });
    }
    await expect
      .poll(async () => (await app.server.api("GET", "/api/flows/traffic/figures")).body.totals.turns)
      .toBe(3);
    await button(page, "Traffic").click();
    await card(page, "ask").getByText("2 left here").waitFor();
    expect((await page.locator(".wire-label").allTextContents()).toSorted()).toEqual([
      "0",
      "1Leave",
      "2Sign up",
    ]);
    await expectAccessible(page);
  });
});
