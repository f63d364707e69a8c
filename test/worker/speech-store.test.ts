import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { afterAll, expect, test } from "vitest";
import { storedFormat } from "../../worker/objects/schema.ts";
import { api, greeter, newFlow } from "../support/api.ts";
import { installScriptedModel } from "../support/scripted-model.ts";

const model = installScriptedModel();
afterAll(() => model.uninstall());

const audioOf = async (flow) => (await api("GET", `/api/flows/${flow}/speech`)).body;

test("publishing a version with no voice retires the audio, and orders no more", async () => {
  model.route("/audio/speech", async (request) => {
    const { input } = await request.json();
    return new Response("sound", { status: input === "Hello." ? 200 : 400 });
  });
  const flow = await newFlow(greeter("Hello. Come in.", { voice: { tts: [{ model: "tts", voice: "a" }] } }));
  await expect.poll(() => audioOf(flow)).toMatchObject({ ready: 1, failed: 1 });
  await newFlow(greeter(), flow);
  expect(await audioOf(flow)).toEqual({ ready: 0, pending: 0, failed: 0 });
});

test("a flow that never had a voice stores no audio", async () => {
  const store = env.SPEECH.getByName(await newFlow());
  expect(await runInDurableObject(store, (_, { storage }) => storedFormat(storage))).toBe(0);
});
