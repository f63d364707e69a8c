import type { IncomingMessage, ServerResponse } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { listen } from "./listen.ts";
import { createScriptedModel, type ScriptedModel } from "./scripted-model.ts";

export { createGate, sse } from "./scripted-model.ts";

export interface ModelServer extends ScriptedModel {
  /** The base URL, ending in `/v1`. */
  url: string;
  /** The settings that make this the default provider. */
  settings: { OPENAI_BASE_URL: string; OPENAI_API_KEY: string; OPENAI_MODEL: string };
  close(): Promise<void>;
}

/** The scripted model on a free loopback port. */
export async function startModelServer(): Promise<ModelServer> {
  const model = createScriptedModel();
  const server = await listen((incoming, outgoing) => {
    // It fails when the caller hangs up, which tests do on purpose.
    relay(model, incoming, outgoing).catch(() => outgoing.destroy());
  });
  const url = `${server.url}/v1`;
  return {
    ...model,
    url,
    settings: { OPENAI_BASE_URL: url, OPENAI_API_KEY: "test-key", OPENAI_MODEL: "scripted" },
    close: server.close,
  };
}

async function relay(model: ScriptedModel, incoming: IncomingMessage, outgoing: ServerResponse) {
  const body = await buffer(incoming);
  const response = await model.fetch(
    new Request(`http://${incoming.headers.host}${incoming.url}`, {
      method: incoming.method,
      headers: incoming.headers as Record<string, string>,
      body: body.length > 0 ? body : undefined,
    }),
  );
  outgoing.writeHead(response.status, Object.fromEntries(response.headers));
  if (response.body) await pipeline(Readable.fromWeb(response.body), outgoing);
  else outgoing.end();
}
