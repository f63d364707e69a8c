// Times the built command on a small input and on one ten times as large, beside a Node that does nothing.
// Run: node build/index.ts && node test/bench/command.ts [words in a case's name]
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { packaged } from "../../cli/package.ts";
import { bolna, retell } from "../support/foreign-flows.ts";
import { listen } from "../support/listen.ts";
import { ADMIN_TOKEN, startServer } from "../support/server.ts";
import { interleaved, rounded } from "./figures.ts";
import { largeFlow } from "./large-flow.ts";

const ROUNDS = 3;
const SCALES = { small: 1, large: 10 };
/** Added to each request, since a real server is not on loopback. */
const ROUND_TRIP_MS = 30;

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const pretty = (value) => JSON.stringify(value, null, 2);

const steps = times(5, (at) => ({ say: `${at}`, model: "Go on.", expect: { node: "n2" } }));
const tested = { ...largeFlow(40), tests: times(5, (at) => ({ name: `Test ${at}`, steps })) };
const echo = { type: "say", message: "Go on.", wait: true, edges: [{ to: "echo" }] };
const pages = globSync(packaged("examples/knowledge/*/*.md")).map((path) => readFileSync(path, "utf8"));

const next = (at, count) => `n${(at + 1) % count}`;
const EXPORTS = {
  bolna: (count) =>
    bolna.agent(
      times(count, (at) =>
        bolna.llm(`n${at}`, [
          bolna.rule(next(at * 7, count), `v${at}`, "gt", at),
          bolna.intent(next(at, count), `They finish step ${at}`, { parameters: { [`v${at}`]: "number" } }),
        ]),
      ),
    ),
  retell: (count) =>
    retell.flow(
      times(count, (at) =>
        retell.talk(`n${at}`, [
          retell.rule(next(at * 7, count), `{{v${at}}}`, ">", `${at}`),
          retell.when(next(at, count), `They finish step ${at}`),
        ]),
      ),
    ),
};

const root = mkdtempSync(join(tmpdir(), "turnpike-"));
const server = await startServer();
const distant = await listen(async (incoming, outgoing) => {
  await setTimeout(ROUND_TRIP_MS);
  const { method, headers, url } = incoming;
  const [answer] = await once(incoming.pipe(request(server.url + url, { method, headers })), "response");
  answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
});

/** A folder of its own, whose flows and knowledge base have names that the server has not seen. */
function project() {
  const cwd = mkdtempSync(join(root, "p"));
  const name = cwd.slice(root.length + 1);

  /** The milliseconds until Node exits, or until it has printed `until`. */
  async function node(args, { input = "", until } = {}) {
    const env = { PATH: process.env.PATH, ADMIN_TOKEN, TURNPIKE_URL: distant.url };
    const start = performance.now();
    const child = spawn(process.execPath, args, { cwd, env });
    child.stdin.end(input);
    const closed = once(child, "close");
    const printed = Promise.withResolvers();
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (text) => {
        output += text;
        if (until && output.includes(until)) printed.resolve([0]);
      });
    }
    const [code] = await Promise.race([closed, printed.promise]);
    const ms = performance.now() - start;
    child.kill();
    await closed;
    assert.equal(code, 0, output.slice(-2_000));
    return ms;
  }

  function write(path, text) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }

  return {
    name,
    node,
    write,
    run: (words, options) => node([packaged("dist/cli.js"), ...words.split(" ")], options),
    flows: (count, flow = tested) =>
      times(count, (at) => (write(`flows/${name}${at}.json`, pretty(flow)), `${name}${at}`)),
    documents: (count) =>
      times(count, (at) => write(`flows/knowledge/${name}/${at}.md`, `${pages.join("\n")}\nPage ${at}.`)),
  };
}

const serving = { until: "Watching" };

/** Each sets up its input, and gives the time of its last run. */
const CASES = {
  "node -e 0": (site) => site.node(["-e", "0"]),
  "--help": (site) => site.run("--help"),
  "check, 3 and 30 flows": (site, scale) => (site.flows(3 * scale), site.run("check")),
  "check, 200 and 2,000 nodes": (site, scale) => (site.flows(1, largeFlow(200 * scale)), site.run("check")),
  "test, 15 and 150 tests": (site, scale) => (site.flows(3 * scale), site.run("test")),
  ...Object.fromEntries(
    Object.entries(EXPORTS).map(([product, make]) => [
      `import ${product}, 100 and 1,000 nodes`,
      (site, scale) => (
        site.write("in.json", pretty(make(100 * scale))),
        site.run("import in.json -o out.json")
      ),
    ]),
  ),
  "push, 3 and 30 flows": (site, scale) => (site.flows(3 * scale), site.run("push")),
  async "pull, 3 and 30 flows"(site, scale) {
    const ids = times(3 * scale, (at) => `${site.name}${at}`);
    for (const id of ids) await server.putFlow(id, tested);
    return site.run(`pull ${ids.join(" ")}`);
  },
  async "pull into a file, 50 and 500 changed nodes"(site, scale) {
    const flow = largeFlow(50 * scale);
    const [id] = site.flows(1, flow);
    for (const [at, node] of Object.values(flow.nodes).entries()) node.position = { x: at, y: at };
    await server.putFlow(id, flow);
    return site.run(`pull ${id} --force`);
  },
  "knowledge add, 10 and 100 files"(site, scale) {
    site.documents(10 * scale);
    return site.run(`knowledge add ${site.name} flows/knowledge`);
  },
  "chat with a file, 10 and 100 turns"(site, scale) {
    const [id] = site.flows(1, { name: "Echo", start: "echo", nodes: { echo } });
    return site.run(`chat flows/${id}.json`, { input: "Hello\n".repeat(10 * scale) });
  },
  "dev, 3 and 30 flows, 10 and 100 documents"(site, scale) {
    site.flows(3 * scale);
    site.documents(10 * scale);
    return site.run("dev --port 0", serving);
  },
  async "dev again, with the same"(site, scale) {
    await CASES["dev, 3 and 30 flows, 10 and 100 documents"](site, scale);
    return site.run("dev --port 0", serving);
  },
};

try {
  const rows = {};
  const wanted = process.argv.slice(2);
  for (const [name, measure] of Object.entries(CASES)) {
    if (wanted.length > 0 && !["node -e", ...wanted].some((words) => name.includes(words))) continue;
    const { small, large } = await interleaved(ROUNDS, SCALES, (scale) => measure(project(), scale));
    rows[name] = { "small ms": small, "large ms": large, "large ÷ small": rounded(large / small) };
  }
  console.table(rows);
} finally {
  await distant.close();
  await server.stop();
  rmSync(root, { recursive: true, force: true });
}
