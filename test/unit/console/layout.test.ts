import * as fc from "fast-check";
import { expect, test } from "vitest";
import { swerves } from "../../../console/editor/canvas/routing.ts";
import { arrange, CARD, freeSpot, placeUnplaced } from "../../../console/editor/document/layout.ts";
import { LIMITS } from "../../../shared/limits.ts";

const overlap = (a, b) => Math.abs(a.x - b.x) < CARD.width && Math.abs(a.y - b.y) < CARD.height;

function graphOf(targets: number[][]) {
  const nodes = targets.map((list, index) => [
    `n${index}`,
    { edges: list.map((to) => ({ to: `n${to % targets.length}` })) },
  ]);
  return { start: "n0", nodes: Object.fromEntries(nodes) };
}

test("every node of any graph gets a place, and no card covers another", async () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { minLength: 1, maxLength: 80, size: "max" })
    .map(graphOf);
  const property = fc.property(graphs, (graph) => {
    const places = [...arrange(graph).values()];
    expect(places).toHaveLength(Object.keys(graph.nodes).length);
    expect(places.every(({ x, y }) => Number.isInteger(x + y))).toBe(true);
    expect(places.some((a, index) => places.slice(0, index).some((b) => overlap(a, b)))).toBe(false);
  });
  await fc.assert(property, { seed: 1, numRuns: 25 });
});

test("the start is on top even when it is written last and everything leads back to it", () => {
  const back = { edges: [{ to: "menu" }] };
  const places = arrange({
    start: "menu",
    nodes: { a: back, b: back, menu: { edges: [{ to: "a" }, { to: "b" }] } },
  });
  expect(places.get("menu").y).toBe(0);
  expect(places.get("a").y).toBe(places.get("b").y);
  expect(places.get("a").y).toBeGreaterThan(0);
});

test("a chain of as many nodes as a flow may have is laid out", () => {
  const chain = graphOf(Array.from({ length: LIMITS.flowNodes }, (_, index) => [index + 1]));
  expect(new Set([...arrange(chain).values()].map(({ y }) => y)).size).toBe(LIMITS.flowNodes);
});

test("new nodes keep clear of those that have a position", () => {
  const position = { x: 10, y: 10 };
  const graph = { start: "a", nodes: { a: { position }, b: {} } };
  const placed = placeUnplaced(graph);
  expect([...placed.keys()]).toEqual(["b"]);
  expect(overlap(placed.get("b"), position)).toBe(false);
  expect(overlap(freeSpot(graph, { x: 30, y: 30 }), position)).toBe(false);
});

test.for([1e20, -1e20, Infinity])("a card at %d, where no edge could be routed, is placed anew", (far) => {
  const nodes = { a: { position: { x: far, y: 0 } }, b: { position: { x: 0, y: far } } };
  expect([...placeUnplaced({ start: "a", nodes }).keys()]).toEqual(["a", "b"]);
});

test("an edge swerves round a card in its way, and a label round another label", () => {
  const middle = CARD.width / 2;
  const link = (y) => ({ from: { x: middle, y: CARD.height }, to: { x: middle, y }, labelWidth: 100 });
  const cards = [0, 200, 400].map((y) => ({ x: 0, y }));
  const [straight, twin, round] = swerves(cards, [link(200), link(200), link(400)]);
  expect(Math.abs(straight)).toBe(0);
  expect(Math.abs(twin)).toBeGreaterThanOrEqual(100);
  expect(Math.abs(round)).toBeGreaterThan(middle);
});
