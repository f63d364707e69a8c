import { afterEach, expect, test, vi } from "vitest";
import { createModelPort } from "../../../worker/models/index.ts";
import { resolveProvider } from "../../../worker/models/providers.ts";
import { runCall, SETTINGS, useScriptedModel } from "../../support/model/port.ts";

const model = useScriptedModel();
afterEach(() => vi.unstubAllEnvs());

test.for([
  [{}, {}, "OPENAI_API_KEY"],
  [{ OPENAI_API_KEY: " ", OPENAI_BASE_URL: "" }, {}, "OPENAI_API_KEY"],
  [{ OPENAI_API_KEY: "secret-key" }, {}, "OPENAI_MODEL"],
  [{ ...SETTINGS, OPENAI_API_KEY: "“secret-key”" }, {}, "OPENAI_API_KEY"],
  [{ ...SETTINGS, OPENAI_BASE_URL: "localhost:8080" }, {}, "OPENAI_BASE_URL"],
  [{ ...SETTINGS, OPENAI_BASE_URL: "http://me:secret@model.test" }, {}, "OPENAI_BASE_URL"],
  [{ ...SETTINGS, OPENAI_API: "grpc" }, {}, "OPENAI_API "],
  [{ ...SETTINGS, OPENAI_IDLE_SECONDS: "a minute" }, {}, "OPENAI_IDLE_SECONDS"],
  [
    { ...SETTINGS, PROVIDER_MY_LAB_API_KEY: "secret-key" },
    { provider: "my-lab", name: "m" },
    "PROVIDER_MY_LAB_BASE_URL",
  ],
])("%j is not ready, and the failure names the setting", async ([settings, choice, name]) => {
  const port = createModelPort(settings);
  expect(port.isReady(choice)).toBe(false);
  const { error, attempts, seen } = await runCall(port, { settings: choice });
  expect(error).toEqual({ code: "no_provider", message: expect.stringContaining(name) });
  expect(error.message).not.toContain("secret");
  expect([attempts, seen.spent, model.requests.length]).toEqual([0, 0, 0]);
});

test.for([
  [{ OPENAI_API_KEY: "k" }, undefined, "https://api.openai.com/v1/responses"],
  [{ OPENAI_API_KEY: "k" }, "OpenAI", "https://api.openai.com/v1/responses"],
  [
    { OPENAI_API_KEY: "k", OPENAI_API: "chat_completions" },
    "default",
    "https://api.openai.com/v1/chat/completions",
  ],
  [{ ...SETTINGS, PROVIDER_OPENAI_API_KEY: "k" }, "openai", "https://api.openai.com/v1/responses"],
  [
    { OPENAI_API_KEY: "k\n", OPENAI_BASE_URL: " http://a.test/v1/chat/completions" },
    undefined,
    "http://a.test/v1/chat/completions",
  ],
  [
    { PROVIDER_A_API_KEY: "k", PROVIDER_A_BASE_URL: "http://a.test/v1/?v=2" },
    "a",
    "http://a.test/v1/chat/completions?v=2",
  ],
])("%j, as %s, calls %s", async ([settings, provider, url]) => {
  model.queue("Hi");
  await runCall(createModelPort(settings), { settings: { provider, name: "m" } });
  expect(model.requests).toMatchObject([{ url, headers: { authorization: "Bearer k" } }]);
});

test("a server with no key gets nothing of the default provider's", async () => {
  for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
    vi.stubEnv(`OPENAI_${name}`, "key-of-the-default");
  model.queue("Hi");
  const port = createModelPort({ ...SETTINGS, PROVIDER_LOCAL_BASE_URL: "http://local.test/v1" });
  expect((await runCall(port, { settings: { provider: "local" } })).ok).toBe(true);
  expect(JSON.stringify(model.requests)).not.toMatch(/key-of-the-default|authorization|"main"/);
});

test.for([
  ["model is required", true],
  ["Unknown field", false],
])("%j, with no model named, advises naming one: %s", async ([message, advises]) => {
  model.queue({ status: 400, error: { message } });
  const { error } = await runCall(createModelPort({ OPENAI_BASE_URL: SETTINGS.OPENAI_BASE_URL }));
  expect(error.message.includes("OPENAI_MODEL")).toBe(advises);
});

test("a fallback alone makes the model ready", () => {
  expect(
    createModelPort(SETTINGS).isReady({ provider: "absent", fallbacks: [{ provider: "default" }] }),
  ).toBe(true);
});

test("a client is kept until its settings change", () => {
  const client = (settings) => resolveProvider({ ...SETTINGS, ...settings }).provider.client;
  expect(client({})).toBe(client({}));
  expect(client({ OPENAI_API_KEY: "new" })).not.toBe(client({}));
});

test.for([
  ["", "The provider answered 404."],
  ["Not Found", "Not Found"],
  ['{"detail":"No such route"}', "No such route"],
  ['{"object":"error","message":"No such model"}', "No such model"],
])("a refusal with the body %j is told as %j", async ([body, words]) => {
  model.queue(() => new Response(body, { status: 404 }));
  const { error } = await runCall(createModelPort(SETTINGS));
  expect(error).toEqual({ code: "bad_request", status: 404, message: expect.stringContaining(words) });
});
