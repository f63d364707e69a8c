import { execSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { launchBrowser, serveSite } from "../../support/browser.ts";
import { startModelServer } from "../../support/model-server.ts";
import { startServer } from "../../support/server.ts";
import { median, rounded } from "../figures.ts";
import { GREETING, prepareContenders } from "./contenders.ts";
import { LAST_WORD, pacedReply, SHAPES, startStreamServer } from "./reply.ts";

// Turnpike's widget beside deep-chat's and Typebot's, in one Chromium. Run `npm run build` first.

const ROUNDS = 5;

execSync("npm ci --ignore-scripts --legacy-peer-deps --no-audit --no-fund --silent", {
  cwd: import.meta.dirname,
});

const model = await startModelServer();
const server = await startServer({ settings: model.settings });
const streams = await startStreamServer();
const { pages, contenders } = await prepareContenders(server, model, streams.url);
const site = await serveSite(pages);
// The peers fetch web fonts, which are neither wanted nor counted.
const browser = await launchBrowser({ args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });

async function newTab() {
  const tab = await browser.newPage({ viewport: { width: 1100, height: 820 } });
  tab.setDefaultTimeout(600_000);
  await tab.goto(`${site.url}/empty`);
  const devtools = await tab.context().newCDPSession(tab);
  // The thread's own clock, which other work on the machine does not advance.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      .value * 1000;
  return { tab, busyMs };
}

async function measureLoad({ path, launcher }) {
  const { tab, busyMs } = await newTab();
  const sizes = [];
  tab.on("response", (response) => {
    if (response.request().resourceType() !== "document")
      sizes.push(response.body().then((body) => gzipSync(body).length));
  });
  const kilobytes = async () => (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0) / 1000;

  // Playwright's locators run on the page's thread, so they are kept out of this measurement.
  await tab.goto(site.url + path, { waitUntil: "networkidle" });
  const loaded = { "kB before a click": await kilobytes(), "main thread before a click, ms": await busyMs() };
  await tab.evaluate(
    async ([button, greeting]) => {
      const root = [...document.body.children].find((element) => element.shadowRoot).shadowRoot;
      if (button) root.querySelector(button).click();
      while (!root.textContent.includes(greeting)) await new Promise((resolve) => setTimeout(resolve, 20));
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
    },
    [launcher, GREETING],
  );
  const result = {
    ...loaded,
    "kB for a working chat": await kilobytes(),
    "main thread to the greeting, ms": await busyMs(),
  };
  await tab.close();
  return result;
}

async function measureStream({ fill, composer }, shape) {
  const { tab, busyMs } = await newTab();
  await fill(tab, site.url);
  model.reset();
  model.queue({ text: pacedReply(shape) });
  await tab.locator(composer).fill(shape);
  const before = await busyMs();
  // In place before the key goes down: a widget that blocks its thread would otherwise go unwatched.
  const watch = await tab.locator(composer).evaluateHandle((box, lastWord) => {
    const transcript = box.getRootNode().querySelector(".rows, #messages");
    const isDone = () => [...transcript.children].slice(-2).some((row) => row.textContent.includes(lastWord));
    async function frameTimes() {
      const times = [];
      while (times.length % 5 || !isDone()) times.push(await new Promise(requestAnimationFrame));
      return times;
    }
    return { frames: frameTimes() };
  }, LAST_WORD);
  await tab.keyboard.press("Enter");
  const times = await watch.evaluate(({ frames }) => frames);
  const result = {
    [`${shape}: frames a second`]: (1000 * (times.length - 1)) / (times.at(-1) - times[0]),
    [`${shape}: main thread, ms`]: (await busyMs()) - before,
  };
  model.reset();
  await tab.close();
  return result;
}

const samples = {};
function note(name, result) {
  for (const [measure, value] of Object.entries(result)) ((samples[measure] ??= {})[name] ??= []).push(value);
}

try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, contender] of Object.entries(contenders)) note(name, await measureLoad(contender));
  }
  for (const shape of SHAPES) {
    for (const [name, contender] of Object.entries(contenders)) {
      if (contender.fill) note(name, await measureStream(contender, shape));
    }
  }
} finally {
  await browser.close();
  await Promise.all([streams.close(), site.stop(), server.stop(), model.close()]);
}

const mapValues = (record, change) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

console.log(`Gzipped sizes and the median of ${ROUNDS} loads; then a 5,000-word reply into 500 messages.`);
console.table(mapValues(samples, (row) => mapValues(row, (values) => rounded(median(values)))));
