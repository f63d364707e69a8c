// Turnpike beside Cloudflare's AIChatAgent and a bare Durable Object. The method is in docs/performance.md.
import { parseArgs } from "node:util";
import { rounded } from "./figures.ts";
import { preparePeer } from "./turns/contenders.ts";
import { largeGraph, longConversation, longMessage } from "./turns/growth.ts";
import { firstToken, memory, rows, throughput, upload } from "./turns/measures.ts";
import { startModel } from "./turns/model.ts";

// First token goes first: the others delete thousands of files, after which ext4 is slow to make a database.
const QUICK = {
  firstToken: (model) => firstToken(model, { samples: 25 }),
  throughput: (model) => throughput(model, { rounds: 1, turns: 8, seconds: 6 }),
  rows: (model) => rows(model, { conversations: 4, turns: 8 }),
};
const FULL = {
  firstToken: (model) => firstToken(model, { samples: 51, withSleep: true }),
  throughput: (model) => throughput(model, { rounds: 3, turns: 8, seconds: 10 }),
  rows: (model) => rows(model, { conversations: 10, turns: 8, pacedTurns: 4 }),
  upload,
  memory: (model) => memory(model, { conversations: 1_000 }),
  longConversation,
  largeGraph,
  longMessage,
};

const { values, positionals } = parseArgs({
  options: { quick: { type: "boolean" }, json: { type: "boolean" } },
  allowPositionals: true,
});
const measures = values.quick ? QUICK : FULL;
const names = positionals.length > 0 ? positionals : Object.keys(measures);
const unknown = names.find((name) => !Object.hasOwn(measures, name));
if (unknown)
  throw new Error(`No measure is named ${unknown}. There are: ${Object.keys(measures).join(", ")}.`);

await preparePeer();
const model = await startModel();
const figures = {};
for (const name of names) {
  console.error(`Measuring ${name}…`);
  Object.assign(figures, await measures[name](model));
}
await model.stop();

function print(over, under) {
  const lines = Object.entries(figures)
    .filter(([, row]) => over in row)
    .map(([name, row]) => [name, { ...row, [`${over} ÷ ${under}`]: rounded(row[over] / row[under]) }]);
  if (lines.length > 0) console.table(Object.fromEntries(lines));
}

if (values.json) console.log(JSON.stringify(figures));
else {
  print("turnpike", "peer");
  print("large", "small");
}
