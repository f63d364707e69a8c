import { describe, expect, test } from "vitest";
import { placeOf } from "../../../console/editor/document/places.ts";
import { FlowSchema } from "../../../shared/flow/flow.ts";
import { button, card, draftOf, inspector, jsonBox, MENU, openTab, textbox, useEditing } from "./editing.ts";
import { skeletonOf } from "./skeleton.ts";
import { expectAccessible } from "./support.ts";

const { app, edit } = useEditing();

/** Opens every fold, tries every kind of edge and test step, and gives the places that had a control. */
function placesOnScreen(page): Promise<string[]> {
  return page.evaluate(async () => {
    const found = new Set();
    const settle = () => new Promise((resolve) => setTimeout(resolve));
    async function collect() {
      for (
        let folds;
        (folds = document.querySelectorAll('.fold-title[aria-expanded="false"]')).length;
        await settle()
      ) {
        for (const fold of folds) fold.click();
      }
      for (const { dataset } of document.querySelectorAll("[data-path]")) found.add(dataset.path);
    }
    await collect();
    for (const kinds of document.querySelectorAll('[data-path$=".on"], [aria-label$="what happens"]')) {
      for (const { value } of kinds.options) {
        kinds.value = value;
        kinds.dispatchEvent(new Event("change"));
        await settle();
        await collect();
      }
    }
    return [...found];
  });
}

const PARTS = ["nodes", "tools", "tests", "the rest"];
const partOf = ([root]) => (PARTS.includes(root) ? root : "the rest");

test.for(PARTS)("every field of the format has a control: %s", async (part) => {
  const skeleton = skeletonOf(FlowSchema);
  const fields = new Map([...skeleton.fields].filter(([, path]) => partOf(path) === part));
  const document = Object.fromEntries(
    Object.entries(skeleton.document).filter((entry) => partOf(entry) === part),
  );
  expect(fields.size).toBeGreaterThan(40);
  const page = await edit("fields", "json");
  await jsonBox(page).fill(JSON.stringify(document));

  const places = new Map([...fields.values()].map((path) => [JSON.stringify(placeOf(path)), placeOf(path)]));
  for (const { screen, selection } of places.values()) {
    // A screen that has gone cannot be taken for the next one.
    await page.evaluate(() => (location.hash = "#/flows/fields/none"));
    await page.getByText("no such page").waitFor();
    await page.evaluate((hash) => (location.hash = hash), `#/flows/fields/${screen.join("/")}`);
    await page.locator(".flow-body :is(.form, .page, .state:not(.loading) .button)").first().waitFor();
    if (selection) await page.getByLabel("Go to a node").selectOption(selection.node);
    else if (await page.getByLabel("Close the inspector").count())
      await page.getByLabel("Close the inspector").click();
    if (selection?.edge !== undefined) await page.locator(".edge-row").nth(selection.edge).click();
    for (const place of await placesOnScreen(page)) fields.delete(place);
  }
  // These are not fields on a form but screens of their own, whose contents were all reached.
  const screens =
    /^(nodes|variables|tools|messages|assistants|model|voice|access|phrases|widget|tests|tools\.\w+\.nodes)$/;
  expect([...fields.keys()].filter((place) => !screens.test(place))).toEqual([]);
});

describe("the JSON view", () => {
  test("keeps unknown keys and values of the wrong type through an edit in a form", async () => {
    const page = await edit("lossless", "json");
    const odd = {
      ...MENU,
      extra: { a: [null] },
      nodes: { ...MENU.nodes, ask: { colour: 1, ...MENU.nodes.ask, collect: "email" }, odd: 5 },
    };
    await jsonBox(page).fill(JSON.stringify(odd));
    await page.getByRole("button", { name: /"colour" is not a key/ }).click();
    expect(await jsonBox(page).evaluate((box) => box.value.slice(box.selectionStart))).toMatch(/^"colour"/);
    await expectAccessible(page);
    await openTab(page, "Canvas");
    await card(page, "ask").click();
    expect(await textbox(page, "Collect").inputValue()).toBe("email");
    await textbox(page, "Message").fill("Changed");
    odd.nodes.ask.message = "Changed";
    expect(JSON.stringify(await draftOf(page))).toBe(JSON.stringify(odd));
  });

  test("keeps text that cannot be read, across tabs and a reload", async () => {
    const page = await edit("broken", "json");
    const text = '{\n  // A note\n  "name": "Half';
    await jsonBox(page).fill(text);
    await page.getByText("Line 3").waitFor();
    await openTab(page, "Canvas");
    await page.reload();
    await page.getByText("The JSON cannot be read").waitFor();
    await expectAccessible(page);
    await page.getByRole("link", { name: "Fix the JSON" }).click();
    expect(await jsonBox(page).inputValue()).toBe(text);
  });

  test("no screen fails on a document of the wrong shape throughout", async () => {
    const page = await edit("junk", "json");
    const nodes = {
      a: { type: "say", edges: [5, { to: 1, if: [], on: {} }], message: [], position: "x" },
      b: null,
    };
    const tools = { t: { type: "workflow", nodes: [], parameters: { p: 1 } } };
    await jsonBox(page).fill(
      JSON.stringify({
        name: 1,
        start: [],
        nodes,
        tools,
        variables: { v: [] },
        widget: 1,
        access: { origins: 1 },
        model: [],
        tests: [1],
      }),
    );
    for (const screen of [
      "canvas",
      "library/tools/t",
      "workflow/t",
      "library/variables/v",
      "settings",
      "settings/model",
      "widget",
      "tests/0",
      "install",
      "versions",
    ]) {
      await page.goto(`${app.server.url}/console/#/flows/junk/${screen}`);
      await page.locator(".flow-body .form").first().waitFor();
    }
    await openTab(page, "Canvas");
    await card(page, "a").click();
    await page.locator(".edge-row").last().click();
    expect(await inspector(page).getByRole("heading").textContent()).toContain("a →");
  });
});

test("a setting that is emptied again leaves no trace", async () => {
  const page = await edit("settings", "settings/access");
  await button(page, "Limits Rates and budgets.").click();
  await textbox(page, "Message length").fill("500");
  await textbox(page, "Idle hours").pressSequentially("0.5");
  await expectAccessible(page);
  expect((await draftOf(page)).access).toEqual({ limits: { messageLength: 500 }, idleHours: 0.5 });
  await textbox(page, "Message length").fill("");
  await textbox(page, "Idle hours").fill("");
  expect(await draftOf(page)).toEqual(MENU);
});

test("the widget's preview follows its settings as they are typed", async () => {
  const page = await edit("look", "widget");
  const preview = page.getByRole("region", { name: "Preview" });
  await preview.getByRole("log").getByText("What now?").waitFor();
  await textbox(page, "Colour").fill("#12");
  await textbox(page, "Title").fill("Ask us");
  await preview.getByText("Ask us").first().waitFor();
  await expectAccessible(page);
  await textbox(page, "Colour").fill("#008000");
  await button(preview, "On a page").click();
  const colour = () =>
    button(preview, "Open chat").evaluate((launcher) => getComputedStyle(launcher).backgroundColor);
  await expect.poll(colour).toBe("rgb(0, 128, 0)");
});
