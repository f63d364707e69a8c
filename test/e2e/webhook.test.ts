import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../support/listen.ts";
import { startServer } from "../support/server.ts";

const WEBHOOK_SECRET = `whsec_${btoa("a key of twenty-four byte")}`;

test("each request for a person reaches the webhook, signed, with what the visitor wrote", async () => {
  const received = [];
  const receiver = await listen(async (request, response) => {
    received.push(new Webhook(WEBHOOK_SECRET).verify(await text(request), request.headers));
    response.end();
  });
  onTestFinished(receiver.close);
  const WEBHOOK_URL = `${receiver.url}/hook`;
  const server = await startServer({ settings: { WEBHOOK_URL, WEBHOOK_SECRET } });
  onTestFinished(server.stop);

  await server.putFlow("desk", {
    name: "Desk",
    start: "hello",
    nodes: {
      hello: { type: "say", message: "Hello.", wait: true, edges: [{ to: "person" }] },
      person: {
        type: "transfer",
        message: "One moment.",
        edges: [{ on: "timeout", seconds: 1, to: "hello" }],
      },
    },
  });
  const { id } = (await server.api("POST", "/api/flows/desk/conversations", {})).body;
  const say = (words) => server.api("POST", `/api/conversations/${id}/messages`, { text: words });
  await say("Grüße");
  await expect
    .poll(async () => (await server.api("GET", "/api/inbox")).body.conversations[0]?.status)
    .toBe("open");
  await say("Anyone now?");

  const type = "conversation.transfer_requested";
  await expect
    .poll(() => received)
    .toMatchObject([
      { type, data: { id, flow: "desk", status: "human", lastMessage: "Grüße" } },
      { type, data: { id, lastMessage: "Anyone now?" } },
    ]);
});
