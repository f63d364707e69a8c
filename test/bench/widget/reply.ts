import { setTimeout as sleep } from "node:timers/promises";
import { listen } from "../../support/listen.ts";

const WORDS = 5_000;
/** 500 words a second, which only the quickest models reach. */
const CHUNK = { words: 5, ms: 10 };
export const LAST_WORD = "Finis";

const sentence = "The tent has **two** doors and a porch for boots.";
const BLOCKS = {
  mixed: `## A heading\n\n${`${sentence} `.repeat(5)}\n\n${`- ${sentence}\n`.repeat(4)}\n`,
  "one list": `- ${sentence}\n`,
  "one paragraph": `${sentence.replaceAll("*", "")} `,
};
export const SHAPES = Object.keys(BLOCKS);

/** A reply of 5,000 words in chunks, with a pause that the scripted model understands after each. */
export function pacedReply(shape) {
  const words = BLOCKS[shape]
    .repeat(WORDS)
    .match(/\S+\s+/g)
    .slice(0, WORDS);
  const parts = [];
  for (let at = 0; at < WORDS; at += CHUNK.words) {
    parts.push(words.slice(at, at + CHUNK.words).join(""), { pass: () => sleep(CHUNK.ms) });
  }
  return [...parts, ` ${LAST_WORD}`];
}

/** Streams the same reply in deep-chat's format. The visitor's message names its shape. */
export function startStreamServer() {
  async function stream(request, response) {
    const body = Buffer.concat(await request.toArray()).toString();
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "*",
    });
    for (const part of body ? pacedReply(JSON.parse(body).messages.at(-1).text) : []) {
      if (part.pass) await part.pass();
      else response.write(`data: ${JSON.stringify({ text: part })}\n\n`);
    }
    response.end();
  }
  return listen(stream);
}
