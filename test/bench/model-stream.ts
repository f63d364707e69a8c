// workerd's CPU time for one reply of 200 chunks: the model port beside the SDK's own iterator. Linux only.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { listen } from "../support/listen.ts";
import { chatWire } from "../support/model/wires.ts";
import { startWorker } from "../support/model/workerd.ts";
import { median } from "./figures.ts";

const WORKER = `
  import { createModelPort } from "./worker/models/index.ts";
  import { resolveProvider } from "./worker/models/providers.ts";
  const body = (messages) => ({ stream: true, messages: messages.map(({ role, text }) => ({ role, content: text })) });
  const readers = {
    async port(env, messages) {
      const call = { signal: new AbortController().signal, onText() {}, onRestart() {}, spend: async () => true };
      const request = { settings: {}, system: "", messages, turnStart: 0, functions: [] };
      return (await createModelPort(env).complete(request, call)).completion.text;
    },
    async sdk(env, messages) {
      let text = "";
      const stream = await resolveProvider(env).provider.client.chat.completions.create(body(messages));
      for await (const chunk of stream) text += chunk.choices[0]?.delta.content ?? "";
      return text;
    },
    async floor(env, messages) {
      return (await fetch(env.OPENAI_BASE_URL, { method: "POST", body: JSON.stringify(body(messages)) })).text();
    },
  };
  export default {
    async fetch(request, env) {
      const { reader, kilobytes, replies } = await request.json();
      const messages = Array(kilobytes + 1).fill({ role: "user", text: "word ".repeat(200) });
      for (let n = 0; n < replies; n++) await readers[reader](env, messages);
      return new Response();
    },
  };`;
const [CALLERS, REPLIES, ROUNDS] = [10, 8, 7];

const wire = chatWire({}, [], "bench");
const chunks = [wire.start(), ...Array.from({ length: 200 }, (_, n) => wire.text(`word${n} `)), wire.end()];
const server = await listen((request, response) =>
  request.resume().on("end", () => {
    for (const chunk of chunks) response.write(chunk);
    response.end();
  }),
);
const worker = await startWorker(WORKER, {
  OPENAI_BASE_URL: `${server.url}/v1`,
});
const url = await worker.ready;
const pid = execFileSync("pgrep", ["-P", String(process.pid), "workerd"], { encoding: "utf8" }).trim();
const cpuMs = () => parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8")) / 1e6;

async function measure(reader: string, kilobytes: number): Promise<number> {
  const before = cpuMs();
  const body = JSON.stringify({ reader, kilobytes, replies: REPLIES });
  const responses = await Promise.all(
    Array.from({ length: CALLERS }, () => fetch(url, { method: "POST", body })),
  );
  if (!responses.every((response) => response.ok)) throw new Error(`The ${reader} reader failed.`);
  return (cpuMs() - before) / (CALLERS * REPLIES);
}

for (const kilobytes of [0, 128]) {
  const samples: Record<string, number[]> = { port: [], sdk: [], floor: [] };
  for (let round = 0; round < ROUNDS; round++) {
    for (const [reader, times] of Object.entries(samples)) times.push(await measure(reader, kilobytes));
  }
  const [port, sdk, floor] = Object.values(samples).map(median);
  const figures = Object.entries({ port, sdk, floor }).map(([name, ms]) => `${name} ${ms.toFixed(2)} ms`);
  console.log(`${kilobytes} kB of history: ${figures.join(", ")}; sdk / port ${(sdk / port).toFixed(1)}`);
}
await worker.dispose();
await server.close();
