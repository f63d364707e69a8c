import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { greeting, project } from "../support/cli.ts";
import { listen } from "../support/listen.ts";
import { ADMIN_TOKEN, startServer } from "../support/server.ts";

let server;
beforeAll(async () => void (server = await startServer()));
afterAll(() => server.stop());

const linked = (files?) => project(files, { ADMIN_TOKEN, TURNPIKE_URL: server.url });
const published = async (id) => (await server.api("GET", `/api/flows/${id}`)).body;
const outcome = (code, status) => ({ code, flows: [{ status }] });

test("push publishes once, and pushes nothing while any file is broken", async () => {
  const site = linked({ "flows/one.json": greeting("One") });
  expect(await site.json("push --draft")).toMatchObject(outcome(0, "saved"));
  expect(await site.json("push")).toMatchObject(outcome(0, "published"));
  expect(await site.json("push")).toMatchObject(outcome(0, "unchanged"));
  site.write("flows/one.json", greeting("Two"));
  site.write("flows/my copy.json", greeting("Two"));
  expect(await site.json("push")).toMatchObject({ code: 1, flows: [{ problems: [{ code: "invalid_id" }] }] });
  expect(await published("one")).toEqual(greeting("One"));
});

test("neither push nor pull loses the other side's change, and pull keeps comments", async () => {
  const commented = (words) =>
    `// Mine\r\n${JSON.stringify(greeting(words), null, "\t").replaceAll("\n", "\r\n")}`;
  const site = linked({ "flows/two.jsonc": commented("Start") });
  await site.run("push");
  await server.putFlow("two", greeting("Console"));
  expect(await site.json("push")).toMatchObject(outcome(1, "behind"));
  expect(await site.json("pull two")).toMatchObject(outcome(0, "updated"));
  expect(site.read("flows/two.jsonc")).toBe(commented("Console"));

  site.write("flows/two.jsonc", commented("File"));
  expect(await site.json("pull two")).toMatchObject(outcome(0, "ahead"));
  await server.api("PUT", "/api/flows/two?draft=true", greeting("Draft"));
  expect(await site.json("push")).toMatchObject(outcome(1, "conflict"));
  expect(await site.json("pull two --draft")).toMatchObject(outcome(1, "conflict"));
  expect(await site.json("pull two --draft --dir copy")).toMatchObject(outcome(0, "created"));
  expect(await site.json("push")).toMatchObject(outcome(1, "conflict"));
  expect(await site.json("push --force")).toMatchObject(outcome(0, "published"));
  expect(await published("two")).toEqual(greeting("File"));
});

test("a copy pulled for comparison settles no conflict, wherever the flows are kept", async () => {
  const site = linked({ "bots/four.json": greeting("Start") });
  await site.run("push bots");
  await server.putFlow("four", greeting("Console"));
  site.write("bots/four.json", greeting("File"));
  expect(await site.json("pull four --dir copy")).toMatchObject(outcome(0, "created"));
  expect(await site.json("push bots")).toMatchObject(outcome(1, "conflict"));
  expect(await published("four")).toEqual(greeting("Console"));
});

test("push shows a failing test at its line", async () => {
  const tests = [{ name: "Greets", opening: { expect: { text: "Goodbye" } } }];
  const { code, stdout } = await linked({ "three.json": { ...greeting("Hello"), tests } }).run("push");
  expect(code).toBe(1);
  expect(stdout).toMatch(/three\.json:15:11: error: The test "Greets" fails/);
});

test("a wrong token and a stopped server are named", async () => {
  const stopped = await startServer();
  await stopped.stop();
  expect((await linked().run("pull", { env: { ADMIN_TOKEN: "wrong" } })).stderr).toContain(
    "refused the token",
  );
  expect(await linked().json(`pull --url ${stopped.url}`)).toMatchObject({
    code: 2,
    error: { code: "unreachable" },
  });
});

test("knowledge add shows its progress, and goes on past a file that is refused", async () => {
  const site = linked({
    "docs/a.pdf": "Not a PDF",
    "docs/sub/b ü.MD": "Returns take a week.",
    "docs/logo.png": "",
    "docs/.hidden.md": "x",
  });
  const { code, stdout, stderr } = await site.run("knowledge add help docs");
  expect(code).toBe(1);
  expect(stderr).toMatch(/^\[1\/2] .+\n\[2\/2] .+\n$/);
  expect(stderr).toContain("] help/a.pdf: refused. ");
  expect(stderr).toContain("] help/sub/b ü.MD: created");
  expect(stdout).toBe("1 document saved in help, 1 refused.\n");
  const { body } = await server.api("POST", "/api/knowledge/help/search", { query: "returns" });
  expect(body.results).toMatchObject([{ document: "sub/b ü.MD" }]);
});

test("knowledge add follows a sitemap to its end, and refreshes it when run again", async () => {
  let paths = ["/hours", "/gone"];
  const web = await listen(({ url }, response) => {
    const entries = paths.map((path) => `<url><loc>${web.url}${path}</loc></url>`);
    response.writeHead(url === "/gone" ? 404 : 200, {
      "content-type": url === "/sitemap.xml" ? "application/xml" : "text/html",
    });
    response.end(url === "/sitemap.xml" ? `<urlset>${entries.join("")}</urlset>` : "<p>We open at nine.</p>");
  });
  onTestFinished(() => web.close());
  const search = async () => (await server.api("POST", "/api/knowledge/web/search", { query: "nine" })).body;

  const { code, stdout, stderr } = await linked().run(`knowledge add web ${web.url}/sitemap.xml`);
  expect([code, stdout]).toEqual([1, "1 document saved in web, 1 refused.\n"]);
  expect(stderr).toMatch(/done, 1 of 2 pages read, 1 failed\.\n.*\/gone: refused\. .*404/);
  expect((await search()).results).toMatchObject([{ url: `${web.url}/hours` }]);

  paths = ["/times"];
  expect(await linked().json(`knowledge add web ${web.url}/sitemap.xml --private`)).toMatchObject({
    code: 0,
    sources: [{ pages: { read: 1, removed: 1 } }],
  });
  expect((await search()).results.map(({ url }) => url)).toEqual([undefined]);
});

test("chat taps, fills a form and ends, with a published flow and with a file", async () => {
  const text = (description) => ({ type: "text", description });
  const flow = {
    name: "Form",
    start: "menu",
    variables: { name: text("Name"), town: text("Town"), plan: text("Plan") },
    nodes: {
      menu: {
        type: "say",
        message: { text: "Hi\u001b[2J", quickReplies: ["Stay", "Join"] },
        edges: [{ choice: "Join", to: "form" }],
      },
      form: { type: "ask", message: "Who are you?", collect: ["name", "town"], edges: [{ to: "bye" }] },
      bye: { type: "end", message: "{{name}} of {{town}} is on {{plan}}" },
    },
  };
  await server.putFlow("form", flow);
  for (const name of ["form", "form.json"]) {
    const { code, stdout } = await linked({ "form.json": flow }).run(`chat ${name} --var plan=pro`, {
      input: "/2\r\nAda\nOslo\n",
    });
    expect(code).toBe(0);
    expect(stdout).toContain("[/2] Join");
    expect(stdout).toContain("Ada of Oslo is on pro\nThe conversation has ended.");
    expect(stdout).not.toContain("\u001b");
  }
});
