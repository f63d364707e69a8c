import type { Locator, Page } from "playwright-core";
import { useConsole } from "./support.ts";

export const button = (within: Page | Locator, name: string) =>
  within.getByRole("button", { name, exact: true });
export const textbox = (within: Page | Locator, name: string) =>
  within.getByRole("textbox", { name, exact: true });
export const select = (within: Page | Locator, name: string) =>
  within.getByRole("combobox", { name, exact: true });
export const card = (page: Page, name: string) =>
  page.getByRole("group", { name: `Node ${name}`, exact: true });
export const inspector = (page: Page) => page.getByRole("region", { name: "Inspector" });
export const dialog = (page: Page) => page.getByRole("dialog");

export async function openTab(page: Page, name: string) {
  await page
    .getByRole("navigation", { name: "Flow", exact: true })
    .getByRole("link", { name, exact: true })
    .click();
}

export const jsonBox = (page: Page) => textbox(page, "The flow as JSON");

/** The draft as the JSON view shows it. The page then returns to where it was. */
export async function draftOf(page: Page) {
  await openTab(page, "JSON");
  const draft = JSON.parse(await jsonBox(page).inputValue());
  await page.goBack();
  return draft;
}

export async function centreOf(locator: Locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

export async function drag(page: Page, from: Locator, to: { x: number; y: number }) {
  const start = await centreOf(from);
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
}

export const handleOf = (page: Page, name: string) => card(page, name).locator(".react-flow__handle.source");

export const pickType = (page: Page, type: string) =>
  dialog(page)
    .getByRole("button", { name: new RegExp(`^${type} `) })
    .click();

export const MENU = {
  name: "Menu",
  start: "menu",
  variables: { email: { type: "text", format: "email", description: "Your email" } },
  nodes: {
    menu: {
      type: "say",
      message: { text: "What now?", quickReplies: ["Sign up", "Leave"] },
      edges: [
        { choice: "Sign up", to: "ask" },
        { choice: "Leave", to: "bye" },
      ],
    },
    ask: { type: "ask", message: "Your email?", collect: ["email"], edges: [{ to: "bye" }] },
    bye: { type: "end", message: "Bye {{email|then}}." },
  },
};

/** The console, and a way to publish a flow and open one of its screens. */
export function useEditing(options?) {
  const app = useConsole(options);
  async function edit(id: string, screen = "canvas", flow: object = MENU) {
    await app.server.putFlow(id, flow);
    const page = await app.open(`#/flows/${id}/${screen}`);
    if (screen === "canvas") await card(page, flow.start).waitFor();
    return page;
  }
  return { app, edit };
}
