import { isObject } from "../json.ts";
import { LIMITS } from "../limits.ts";
import type { Path } from "./path.ts";
import { type Report, TOO_DEEP } from "./report.ts";

/** A file's indentation and comments are not stored, so it may be this many times a flow's limit. */
const ROOM_FOR_LAYOUT = 10;

function isSmallEnough(text: string, most: number, report: Report): boolean {
  // No UTF-16 unit takes more than three bytes.
  if (text.length * 3 <= most || new TextEncoder().encode(text).length <= most) return true;
  const limit = `${LIMITS.flowBytes / 1e6} MB`;
  report.error("too_large", [], `A flow may be ${limit} at most. Move long text to a knowledge base.`);
  return false;
}

export function isWorthReading(text: string, report: Report): boolean {
  return isSmallEnough(text, LIMITS.flowBytes * ROOM_FOR_LAYOUT, report);
}

function findTooDeep(value: unknown, depth: number): Path | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (depth === LIMITS.jsonDepth) return [];
  for (const [key, member] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const path = findTooDeep(member, depth + 1);
    if (path) return [key, ...path];
  }
  return undefined;
}

function countNodes(graph: unknown): number {
  return isObject(graph) && isObject(graph.nodes) ? Object.keys(graph.nodes).length : 0;
}

/** Refuses a document that would make the other checks slow, or overflow their stack. */
export function isWithinLimits(document: unknown, report: Report): boolean {
  const path = findTooDeep(document, 0);
  if (path) {
    report.error("too_deep", path, TOO_DEEP);
    return false;
  }
  const tools = isObject(document) && isObject(document.tools) ? Object.values(document.tools) : [];
  const nodes = tools.reduce<number>((sum, tool) => sum + countNodes(tool), countNodes(document));
  if (nodes > LIMITS.flowNodes) {
    const message = `This flow has ${nodes} nodes, with its workflows. Split it: ${LIMITS.flowNodes} is the most.`;
    report.error("too_large", ["nodes"], message);
    return false;
  }
  return isSmallEnough(JSON.stringify(document) ?? "", LIMITS.flowBytes, report);
}
