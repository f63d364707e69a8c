import { describe, expect, test } from "vitest";
import { button, dialog, draftOf, MENU, pickType, select, textbox, useEditing } from "./editing.ts";
import { expectAccessible } from "./support.ts";

const { app, edit } = useEditing();

describe("the library", () => {
  test("a variable's new name reaches every template and list", async () => {
    const page = await edit("renaming", "library");
    const row = page.getByRole("table", { name: "Variables" }).getByRole("row").last();
    await row.waitFor();
    expect(await row.getByRole("cell").allTextContents()).toEqual([
      "email",
      "Text",
      "Your email",
      "2 places",
    ]);
    await expectAccessible(page);
    await row.getByRole("link").click();
    await textbox(page, "Name").fill("address");
    await page.keyboard.press("Tab");
    await button(page, "Used in 2 places").click();
    await expectAccessible(page);
    const { nodes, variables } = await draftOf(page);
    expect([Object.keys(variables), nodes.ask.collect, nodes.bye.message]).toEqual([
      ["address"],
      ["address"],
      "Bye {{address|then}}.",
    ]);
  });

  test("a cURL command becomes a tool, which its test button runs", async () => {
    const page = await edit("curl", "library/tools");
    await expectAccessible(page);
    await button(page, "From cURL").click();
    await textbox(page, "Name").fill("health");
    await textbox(page, "Command").fill("wget nothing");
    await button(page, "Import").click();
    await dialog(page).getByRole("alert").waitFor();
    await textbox(page, "Command").fill(
      `curl ${app.server.url}/demo/orders/1042.json -H 'Accept: application/json'`,
    );
    await button(page, "Import").click();
    expect(await textbox(page, "Headers 1").inputValue()).toBe("application/json");

    await textbox(page, "URL").fill("/demo/orders/{{params.id}}.json");
    await button(page, "Add to Parameters").click();
    await page.keyboard.type("id\n");
    const trial = page.getByRole("region", { name: "Test" });
    await textbox(trial, "id").fill("1057");
    await button(trial, "Run the tool").click();
    await trial.getByText('"status": "on its way"').waitFor();
    await expectAccessible(page);
    await textbox(trial, "id").fill("0");
    await button(trial, "Run the tool").click();
    await trial.getByRole("alert").getByText("404").waitFor();
  });

  test("a knowledge base that the server lacks is pointed out", async () => {
    await app.server.api("PUT", "/api/knowledge/help/documents/a", "Hello", { "content-type": "text/plain" });
    const tools = { search: { type: "knowledge", description: "Searches.", bases: ["help", "shop"] } };
    const page = await edit("bases", "library/tools/search", { ...MENU, tools });
    const note = page.getByText("There is no knowledge base");
    expect(await note.textContent()).toBe("There is no knowledge base shop yet. Add documents");
  });

  test("a workflow is drawn on a canvas of its own", async () => {
    const page = await edit("workflow", "library/tools");
    await button(page, "Workflow").click();
    await page.keyboard.type("count\n");
    await page.getByRole("link", { name: "Open its canvas" }).click();
    await button(page, "Add node").click();
    expect(await dialog(page).locator(".choice strong").allTextContents()).toEqual(["Logic", "Tool", "End"]);
    await pickType(page, "Logic");
    await button(page, "Make start").click();
    await select(page, "Set").selectOption("email");
    await textbox(page, "email").fill("ada@example.com");
    await select(page, "Add an edge").selectOption("done");
    await select(page, "Go to a node").selectOption("done");
    await textbox(page, "Result").fill("{{email}}");
    await page.getByRole("link", { name: "Workflow count" }).click();
    await button(page, "Run the tool").click();
    await page.getByRole("region", { name: "Test" }).getByText("ada@example.com", { exact: true }).waitFor();
    expect((await draftOf(page)).nodes).toEqual(MENU.nodes);
  });

  test("a saved message gets cards and a second language", async () => {
    const page = await edit("cards", "library/messages");
    await button(page, "New message").click();
    await page.keyboard.type("offer\n");
    await textbox(page, "Message").fill("Look");
    await button(page, "Translate Message").click();
    await button(page, "Add to Message").click();
    await page.keyboard.type("de\t");
    await textbox(page, "Message 2").fill("Schau");
    await button(page, "Attach media, cards or a form").click();
    await select(page, "Attachment").selectOption("Cards");
    await button(page, "Add to Cards").click();
    await page.keyboard.type("Fern");
    await button(page, "Add to Buttons").click();
    await select(page, "Buttons 1: kind").selectOption("URL");
    await textbox(page, "Label").fill("Buy");
    await textbox(page, "URL").fill("/fern");
    await expectAccessible(page);
    expect((await draftOf(page)).messages.offer).toEqual({
      text: { en: "Look", de: "Schau" },
      attachment: { type: "cards", cards: [{ title: "Fern", buttons: [{ label: "Buy", url: "/fern" }] }] },
    });
  });
});
