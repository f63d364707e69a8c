import { spawnSync } from "node:child_process";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test } from "vitest";
import { packaged } from "../../cli/package.ts";
import { greeting, project, start, untilServing } from "../support/cli.ts";

const env = { ADMIN_TOKEN: "token" };

async function api(url, method, path, body?, token = env.ADMIN_TOKEN) {
  const headers = {
    authorization: `Bearer ${token}`,
    "content-type": typeof body === "string" ? "text/plain" : "application/json",
  };
  const response = await fetch(url + path, {
    method,
    headers,
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  return response.ok ? response.json() : response.status;
}
const words = async (url, id) => (await api(url, "GET", `/api/flows/${id}`)).nodes?.hello.message;
const found = async (url, query) =>
  (await api(url, "POST", "/api/knowledge/help/search", { query })).results.map(({ text }) => text);
const isUp = (url) =>
  fetch(`${url}/health`).then(
    () => true,
    () => false,
  );

test("a token is made once, kept out of git and never printed, and the environment overrules it", async () => {
  const site = project({
    "hi.json": greeting("Hello"),
    "composer.json": {},
    ".dev.vars": "\uFEFFOPENAI_MODEL=big\r\n# Mine\rOPEN_AI_KEY=1",
  });
  spawnSync("git", ["init", "--quiet"], { cwd: site.cwd });
  const first = await site.dev();
  const { ADMIN_TOKEN: token } = parseEnv(site.read(".dev.vars"));
  expect((await fetch(`${first.url}/health`)).status).toBe(200);
  expect((await api(first.url, "GET", "/api/flows", undefined, token)).flows).toMatchObject([{ id: "hi" }]);
  const { stdout, stderr } = await first.stop();
  expect(stdout).toContain(`${first.url}/chat/hi`);
  expect(stdout + stderr).not.toContain(token);
  expect(stderr).toBe("warning: OPEN_AI_KEY in .dev.vars is not a setting.\n");
  expect(spawnSync("git", ["status", "--short"], { cwd: site.cwd, encoding: "utf8" }).stdout).not.toMatch(
    /vars|turnpike/,
  );

  const second = await site.dev();
  expect(await api(second.url, "GET", "/api/flows", undefined, token)).not.toBe(401);
  await second.stop();
  const third = await site.dev([], { env });
  expect(await api(third.url, "GET", "/api/flows", undefined, token)).toBe(401);
  expect(await words(third.url, "hi")).toBe("Hello");
});

test("a restart loads what is absent or changed on disk, and keeps what was changed on the server", async () => {
  const ids = ["api", "both", "deleted", "disk", "rolled"];
  const site = project(Object.fromEntries(ids.map((id) => [`flows/${id}.json`, greeting("Old")])), env);
  site.write("flows/knowledge/help/hours.txt", "Opening at nine");
  const first = await site.dev();
  for (const id of ["api", "both"]) await api(first.url, "PUT", `/api/flows/${id}`, greeting("API"));
  await fetch(`${first.url}/api/flows/deleted`, {
    method: "DELETE",
    headers: { authorization: "Bearer token" },
  });
  await api(first.url, "PUT", "/api/knowledge/help/documents/hours.txt", "Opening at ten");
  site.write("flows/rolled.json", greeting("Regretted"));
  await expect.poll(() => words(first.url, "rolled")).toBe("Regretted");
  await api(first.url, "POST", "/api/flows/rolled/versions/1/publish");
  await first.stop();

  for (const id of ["both", "disk"]) site.write(`flows/${id}.json`, greeting("Disk"));
  const { url, output } = await site.dev();
  expect(await Promise.all(ids.map((id) => words(url, id)))).toEqual(["API", "API", "Old", "Disk", "Old"]);
  expect(await found(url, "opening")).toEqual([expect.stringContaining("ten")]);
  expect(output.stdout).toContain("both: differs from a change made on the server");
});

test("a saved file is published at once, and a broken one has its problems printed", async () => {
  const site = project({ "flows/hi.json": greeting("One") }, env);
  const { url, output } = await site.dev();
  await api(url, "PUT", "/api/flows/hi", greeting("API"));

  site.write("flows/hi.json", { ...greeting("Two"), start: "helo" });
  await expect.poll(() => output.stdout).toMatch(/flows.hi\.json:3:3: error: .*hello/);
  expect(await words(url, "hi")).toBe("API");

  site.write("flows/.hi.json.tmp", greeting("Three"));
  renameSync(join(site.cwd, "flows/.hi.json.tmp"), join(site.cwd, "flows/hi.json"));
  await expect.poll(() => words(url, "hi")).toBe("Three");

  site.write("flows/knowledge/help/shop/hours 1.md", "Opening at nine");
  await expect.poll(() => found(url, "opening")).toEqual([expect.stringContaining("nine")]);
  rmSync(join(site.cwd, "flows/knowledge/help/shop"), { recursive: true });
  await expect.poll(() => found(url, "opening")).toEqual([]);
});

test("a busy port, and data that another server holds, each get a plain message", async () => {
  const site = project({ "hi.json": greeting("Hello") }, env);
  const { port } = new URL((await site.dev()).url);
  const busy = await site.run(`dev --port ${port} --data other`);
  expect(busy).toMatchObject({ code: 2, stderr: expect.stringMatching(/^error: Port \d+ is in use\..*\n$/) });
  expect(await site.json("dev --port 0")).toMatchObject({ code: 2, error: { code: "data_in_use" } });
});

test.each(["SIGINT", "SIGTERM"])("%s leaves no workerd behind", async (signal) => {
  const server = await project({ "hi.json": greeting("Hello") }, env).dev();
  await server.stop(signal);
  await expect.poll(() => isUp(server.url)).toBe(false);
});

test("SIGTERM to npm stops the server under it", async () => {
  const scripts = { start: `node -v && node "${packaged("dist/cli.js")}" dev --port 0` };
  const { cwd } = project({ "package.json": { scripts }, "hi.json": greeting("Hello") });
  const server = await untilServing(start("npm", ["start"], { cwd, env }));
  await server.stop();
  await expect.poll(() => isUp(server.url)).toBe(false);
});
