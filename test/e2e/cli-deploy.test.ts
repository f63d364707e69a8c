import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { greeting, project } from "../support/cli.ts";
import { startCloudflare } from "../support/cloudflare.ts";
import { startServer } from "../support/server.ts";

/** The real Wrangler talks to a stand-in for Cloudflare, whose secrets reach a real Worker. */
async function account() {
  const server = await startServer({ settings: { ADMIN_TOKEN: undefined } });
  const cloudflare = await startCloudflare((settings) => server.restart({ settings }));
  onTestFinished(server.stop);
  onTestFinished(cloudflare.stop);
  return { ...cloudflare.account, env: cloudflare.env, server };
}

test("a dry run builds the Worker with the examples, and sends and keeps nothing", async () => {
  const { env, uploads } = await account();
  const site = project(
    { ".dev.vars.production": "SECRET_KEY=hush-hush", ".dev.vars": "OPENAI_MODEL=local" },
    env,
  );
  const { code, stdout, stderr } = await site.run("deploy --dry-run --json");
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    dryRun: true,
    secrets: ["SECRET_KEY"],
    notUploaded: ["OPENAI_MODEL"],
  });
  expect(JSON.parse(stdout).flows).not.toEqual([]);
  expect(stderr).toContain("env.CONVERSATIONS");
  expect(stdout + stderr).not.toContain("hush-hush");
  expect(site.read(".dev.vars.production")).toBe("SECRET_KEY=hush-hush");
  expect(uploads).toEqual([]);
});

test("the first deploy makes a token and loads the flows, and no later one replaces the token", async () => {
  const { env, secrets, uploads, server } = await account();
  const site = project(
    {
      "flows/hi.json": greeting("One"),
      "flows/knowledge/help/hours.md": "We open at nine.",
      ".dev.vars": "ADMIN_TOKEN=local\nOPENAI_MODEL=big\nSECRET_LOCAL=stays",
      ".dev.vars.production": "SECRET_KEY='a$b #c'",
    },
    env,
  );
  const first = await site.run(`deploy --name shop --url ${server.url} --secret OPENAI_MODEL`);
  expect(first.code, first.stdout + first.stderr).toBe(0);
  const token = secrets.ADMIN_TOKEN;
  expect(secrets).toEqual({
    ADMIN_TOKEN: expect.stringMatching(/^\w{64}$/),
    OPENAI_MODEL: "big",
    SECRET_KEY: "a$b #c",
  });
  expect(site.read(".dev.vars.production")).toContain(`\nADMIN_TOKEN=${token}\n`);
  expect(first.stdout + first.stderr).not.toContain(token);
  expect((await server.api("GET", "/api/flows/hi")).body).toEqual(greeting("One"));
  expect((await server.api("GET", "/api/knowledge/help/documents")).body.documents).toHaveLength(1);

  site.write("flows/hi.json", greeting("Two"));
  expect(await site.json("push --production")).toMatchObject({ code: 0, flows: [{ version: 2 }] });

  rmSync(join(site.cwd, ".dev.vars.production"));
  expect(await site.json(`deploy --name shop --url ${server.url}`)).toMatchObject({
    code: 2,
    error: { code: "no_token" },
  });
  expect(secrets.ADMIN_TOKEN).toBe(token);
  expect(uploads.map(({ name }) => name)).toEqual(["shop", "shop"]);
  expect(uploads[1].metadata.keep_bindings).toContain("secret_text");
  expect(statSync(join(site.cwd, ".dev.vars.production")).mode & 0o077).toBe(0);
});

test("later deploys update documents, from a fresh clone too, and keep changes made on the server", async () => {
  const { env, server } = await account();
  const hours = "flows/knowledge/help/hours.md";
  const clone = (text) =>
    project({ "flows/hi.json": greeting("One"), [hours]: text }, { ...env, ADMIN_TOKEN: "token" });
  const saved = async () => (await server.api("GET", "/api/knowledge/help/documents/hours.md")).body.passages;
  const laptop = clone("Nine");
  expect(await laptop.json(`deploy --url ${server.url}`)).toMatchObject({ code: 0 });
  expect(await clone("Ten").json(`deploy --url ${server.url}`)).toMatchObject({ code: 0 });
  expect(await saved()).toEqual(["Ten"]);

  // The same Worker at another address, as after --domain.
  const again = `deploy --url ${server.url.replace("127.0.0.1", "localhost")}`;
  await server.putFlow("hi", greeting("Console"));
  laptop.write(hours, "Eleven");
  expect(await laptop.json(again)).toMatchObject({
    code: 1,
    flows: [{ status: "behind" }],
    documents: [{ status: "conflict" }],
  });
  expect(await saved()).toEqual(["Ten"]);

  await laptop.run(`knowledge add help ${hours} --production`);
  laptop.write(hours, "Twelve");
  expect(await laptop.json(again)).toMatchObject({ code: 0, documents: [{ status: "replaced" }] });
});

test("a flow with a failing test stops the deploy before anything is sent", async () => {
  const { env, uploads } = await account();
  const tests = [{ name: "Greets", opening: { expect: { text: "Goodbye" } } }];
  const site = project({ "flows/hi.json": { ...greeting("Hello"), tests } }, env);
  expect(await site.json("deploy")).toMatchObject({ code: 1, problems: [{ code: "test_failed" }] });
  expect(uploads).toEqual([]);
  expect(existsSync(join(site.cwd, ".dev.vars.production"))).toBe(false);
});
