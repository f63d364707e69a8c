import type { NodeType } from "../../../shared/flow/node.ts";
import type { JsonObject } from "../../../shared/json.ts";
import { conform, type Fields } from "./shape.ts";
import { summarizeMessage } from "./summary.ts";
import {
  freeName,
  getAt,
  listOf,
  objectOf,
  setAt,
  textOf,
  unlessEmpty,
  type Value,
  withKey,
} from "./values.ts";

/** A flow, or a workflow tool: anything with `start` and `nodes`. */
export type Graph = JsonObject;

export type Point = { x: number; y: number };

export const nodeIds = (graph: Graph) => Object.keys(objectOf(graph.nodes));
export const nodeIn = (graph: Graph, id: string) => objectOf(getAt(graph, ["nodes", id]));
export const edgesOf = (node: JsonObject) => listOf(node.edges).map(objectOf);

/** How far a copy lies from its original, in pixels: enough to see both. */
const COPY_OFFSET = 40;

/** A card further out than this counts as unplaced: no browser draws it, and routing could not count its cells. */
const FARTHEST = 1e7;

const isCoordinate = (value: Value): value is number =>
  typeof value === "number" && Math.abs(value) < FARTHEST;

export function positionOf(node: JsonObject): Point | undefined {
  const { x, y } = objectOf(node.position);
  return isCoordinate(x) && isCoordinate(y) ? { x, y } : undefined;
}

export function moveNodes(graph: Graph, positions: Iterable<readonly [string, Point]>): Graph {
  const nodes = new Map(Object.entries(objectOf(graph.nodes)));
  for (const [id, { x, y }] of positions) {
    if (nodes.has(id))
      nodes.set(id, { ...objectOf(nodes.get(id)), position: { x: Math.round(x), y: Math.round(y) } });
  }
  return { ...graph, nodes: Object.fromEntries(nodes) };
}

/** The first node of a graph becomes its start. */
export function addNode(graph: Graph, id: string, node: JsonObject): Graph {
  return setAt(nodeIds(graph).length === 0 ? { ...graph, start: id } : graph, ["nodes", id], node);
}

export const copyName = (graph: Graph, id: string) => freeName(`${id}_copy`, nodeIds(graph));

export function duplicateNode(graph: Graph, id: string): Graph {
  const node = nodeIn(graph, id);
  const at = positionOf(node);
  const position = at && { x: at.x + COPY_OFFSET, y: at.y + COPY_OFFSET };
  return addNode(graph, copyName(graph, id), withKey(node, "position", position));
}

/** Removes nodes and the edges that lead to them. A removed start passes to where it led. */
export function deleteNodes(graph: Graph, ids: readonly string[]): Graph {
  const gone = new Set(ids);
  const left = Object.entries(objectOf(graph.nodes))
    .filter(([id]) => !gone.has(id))
    .map(([id, node]) => {
      const edges = listOf(objectOf(node).edges);
      const kept = edges.filter((edge) => !gone.has(textOf(objectOf(edge).to)));
      return [
        id,
        kept.length === edges.length ? node : withKey(objectOf(node), "edges", unlessEmpty(kept)),
      ] as const;
    });
  const nodes = Object.fromEntries(left);
  if (!gone.has(textOf(graph.start))) return { ...graph, nodes };
  const targets = edgesOf(nodeIn(graph, textOf(graph.start))).map((edge) => textOf(edge.to));
  return { ...graph, nodes, start: targets.find((id) => Object.hasOwn(nodes, id)) ?? left[0]?.[0] ?? "" };
}

/** The node as another type. Its words move between a message and instructions where they must. */
export function changeType(node: JsonObject, type: NodeType, fields: Fields): JsonObject {
  const carried = { ...node };
  if (!fields.message && node.message) carried.instructions ??= summarizeMessage(node.message);
  if (!fields.instructions && node.instructions) carried.message ??= node.instructions;
  return { type, ...conform(carried, fields) };
}
