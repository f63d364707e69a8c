import { isTimeZone } from "../checks/rules/settings.ts";
import { RESERVED_TOOL_NAMES, type Tool } from "../flow/tool.ts";
import type { Flow } from "../flow/flow.ts";
import type { FlowNode, NodeOf } from "../flow/node.ts";
import { LIMITS } from "../limits.ts";
import { tokensIn } from "../templates.ts";
import { compact } from "./compact.ts";
import { Credentials } from "./credentials.ts";
import { ImportError } from "./error.ts";
import { asSlug, Names } from "./names.ts";
import type { Source } from "./source.ts";
import type { Variables } from "./variables.ts";

/** Leaves room for a suffix within the 100 characters that a node's id may have. */
const asNodeId = (text: string) => text.replace(/^\$|[\n\r\u2028\u2029]/g, "_").slice(0, 90) || "node";

/** What an importer decides beside the nodes, tools and variables. */
export type Header = Omit<Flow, "nodes" | "tools" | "variables">;

/** A flow being put together. */
export class Draft {
  readonly notes = new Set<string>();
  readonly credentials = new Credentials(this.notes);
  readonly nodeIds = new Names(asNodeId);
  readonly toolNames = new Names(asSlug, RESERVED_TOOL_NAMES);
  readonly tools = new Map<string, Tool>();
  readonly variables: Variables;
  readonly #nodes = new Map<string, FlowNode>();

  constructor(variables: Variables) {
    this.variables = variables;
  }

  note(source: Source, text: string): undefined {
    this.notes.add(`${source.path}: ${text}`);
    return undefined;
  }

  put(id: string, node: FlowNode): string {
    if (this.#nodes.size >= LIMITS.flowNodes) {
      throw new ImportError(`The flow would have over ${LIMITS.flowNodes} nodes. Split it first.`);
    }
    const { type, title, when, ...rest } = node.type === "agent" ? withExitValues(node) : node;
    this.#nodes.set(id, compact({ type, title, when, ...rest } as FlowNode));
    return id;
  }

  /** Adds a node that the source has no counterpart of. */
  helper(wanted: string, node: FlowNode): string {
    return this.put(this.nodeIds.fresh(wanted), node);
  }

  /** A call that is put through to a number is over, whereas a flow would show the number and go back. */
  transfer(node: NodeOf<"transfer">): NodeOf<"transfer"> {
    if (node.phone === undefined) return node;
    return {
      ...node,
      edges: [{ to: this.put(this.nodeIds.of("\0transferred", "transferred"), { type: "end" }) }],
    };
  }

  /** Makes an agent wait for the visitor, unless it is also reached in mid-conversation, where it must speak. */
  listenFirst(id: string): boolean {
    const node = this.#nodes.get(id);
    const isTarget = [...this.#nodes.values()].some(
      (each) => "edges" in each && each.edges?.some(({ to }) => to === id),
    );
    if (node?.type !== "agent" || node.silentExit || node.when || isTarget) return false;
    node.listenFirst = true;
    return true;
  }

  /** The bases' documents are stored by the other product, so only their names can come along. */
  knowledge(ids: string[]): string[] {
    const bases = [...new Set(ids.map(asSlug))];
    for (const base of bases)
      this.notes.add(`Add the documents of the knowledge base ${base}: only its name came along.`);
    return bases;
  }

  timezone(source: Source): string | undefined {
    const timeZone = source.text();
    if (timeZone === undefined || isTimeZone(timeZone)) return timeZone;
    return this.note(source, "not an IANA time zone, so it was left out.");
  }

  finish(header: Header): Flow {
    const variables = this.variables.declarations((text) => this.notes.add(text));
    const top = compact({
      ...header,
      name: header.name.slice(0, 200),
      variables,
      tools: Object.fromEntries(this.tools),
    });
    return { ...top, nodes: Object.fromEntries(this.#nodes) };
  }
}

/** The model sees only the variables that its instructions mention, and the words of an exit may need more. */
function withExitValues(node: NodeOf<"agent">): NodeOf<"agent"> {
  const tokens = (node.edges ?? []).flatMap(({ when = "" }) => tokensIn(when)).map(({ source }) => source);
  const unseen = [...new Set(tokens)].filter((token) => !node.instructions.includes(token));
  if (unseen.length === 0) return node;
  return { ...node, instructions: `${node.instructions}\n\nThe exits refer to ${unseen.join(", ")}.` };
}

/** Indexes a list by `id`. An item with no id, or a repeated one, is left unread and so is noted. */
export function byId(list: Source): Map<string, Source> {
  const found = new Map<string, Source>();
  for (const item of list.items()) {
    const id = item.at("id");
    if (typeof id.peek === "string" && !found.has(id.peek) && id.text()) found.set(id.peek, item);
  }
  return found;
}
