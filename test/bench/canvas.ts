import { launchBrowser } from "../support/browser.ts";
import { ADMIN_TOKEN, startServer } from "../support/server.ts";
import { quantile, rounded } from "./figures.ts";

// Drags a card in a flow of 200 nodes beside one of 10, with every card in view. Run `npm run build` first.

const SIZES = [10, 200];
const ROUNDS = 5;
const MOVES = 120;

/** A tree of menus, each with two buttons and a way back. */
function flowOf(size: number) {
  const nodes = Array.from({ length: size }, (_, index) => {
    const children = [2 * index + 1, 2 * index + 2].filter((child) => child < size);
    const node = {
      type: "say",
      message: {
        text: `Menu ${index}: where to?`,
        quickReplies: [...children.map((child) => `To ${child}`), "Back"],
      },
      position: { x: (index % 16) * 280, y: Math.floor(index / 16) * 192 },
      edges: [
        ...children.map((child) => ({ choice: `To ${child}`, to: `n${child}` })),
        { choice: "Back", to: `n${index >> 1}` },
      ],
    };
    return [`n${index}`, node];
  });
  return { name: `${size} nodes`, start: "n0", nodes: Object.fromEntries(nodes) };
}

/** One move a frame, sent from inside the page so that Playwright's round trips do not set the pace. */
async function dragInPage(card: HTMLElement, moves: number) {
  const { x, y, width, height } = card.getBoundingClientRect();
  function send(type: string, step: number) {
    const angle = (step / moves) * Math.PI;
    const [clientX, clientY] = [
      x + width / 2 + 150 * Math.sin(angle),
      y + height / 2 + 40 * (1 - Math.cos(angle)),
    ];
    const init = { bubbles: true, view: window, clientX, clientY, buttons: Number(type !== "up") };
    card.dispatchEvent(new MouseEvent(`mouse${type}`, init));
  }
  const [frames, places] = [[], new Set()];
  send("down", 0);
  let last = await new Promise(requestAnimationFrame);
  for (let step = 1; step <= moves; step++) {
    send("move", step);
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    places.add(card.style.transform);
    last = now;
  }
  window.drop = () => send("up", moves);
  return { frames, places: places.size };
}

async function measure(size: number) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const devtools = await page.context().newCDPSession(page);
  await page.goto(`${server.url}/console/#/flows/n${size}`);
  await page.getByLabel("Token", { exact: true }).fill(ADMIN_TOKEN);
  await page.keyboard.press("Enter");
  await page.getByLabel("Show everything").click();
  // The thread's own clock, which other work on the machine does not advance.
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async () =>
    (await devtools.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")
      .value * 1000;
  const card = await page.locator('.react-flow__node[data-id="n3"]').elementHandle();

  const start = await busyMs();
  const { frames, places } = await card.evaluate(dragInPage, MOVES);
  const dragged = await busyMs();
  await page.evaluate(async () => {
    window.drop();
    for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  });
  const dropped = await busyMs();
  await page.getByText("Unsaved changes").waitFor();
  await page.close();
  return {
    "frames in which the card moved, %": (100 * places) / MOVES,
    "median frame, ms": quantile(frames, 0.5),
    "95th percentile frame, ms": quantile(frames, 0.95),
    "main thread a frame, ms": (dragged - start) / MOVES,
    "main thread for the drop, ms": dropped - dragged,
  };
}

const [server, browser] = await Promise.all([startServer(), launchBrowser()]);
const samples = SIZES.map(() => []);
try {
  for (const size of SIZES) await server.putFlow(`n${size}`, flowOf(size));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, size] of SIZES.entries()) samples[index].push(await measure(size));
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}

const rows = Object.keys(samples[0][0]).map((name) => {
  const [few, many] = samples.map((each) =>
    quantile(
      each.map((sample) => sample[name]),
      0.5,
    ),
  );
  return [
    name,
    { [`${SIZES[0]} nodes`]: rounded(few), [`${SIZES[1]} nodes`]: rounded(many), ratio: rounded(many / few) },
  ];
});
console.log(`The median of ${ROUNDS} drags of ${MOVES} moves. A frame of 16.7 ms is 60 a second.`);
console.table(Object.fromEntries(rows));
