import { getNodeValue, type Node, parseTree } from "jsonc-parser";
import { readJson } from "../../shared/checks/index.ts";
import { isObject, type Json, type JsonObject } from "../../shared/json.ts";

const COMMENT = String.raw`//[^\r\n]*|/\*(?:[^*]|\*(?!/))*\*/`;
const COMMENT_OR_COMMA = new RegExp(`(${COMMENT})|,`, "g");
const REST_OF_LINE = new RegExp(String.raw`^(?:[ \t]|${COMMENT})*(?=[\r\n])`);

/** A key with its value, or an item of a list, and the space and comments that belong to it. */
interface Member {
  node: Node;
  before: string;
  /** The rest of its line. */
  after: string;
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);
const endOf = ({ offset, length }: Node) => offset + length;

/** Parts the text between a pair of brackets. `head` is the rest of the first line, and `foot` leads to the last. */
function membersOf(text: string, container: Node) {
  const nodes = container.children ?? [];
  const starts = [container.offset + 1, ...nodes.map(endOf)];
  const gaps = starts.map((start, index) => {
    const written = text.slice(start, nodes[index]?.offset ?? endOf(container) - 1);
    const gap = written.replace(COMMENT_OR_COMMA, "$1");
    const after = REST_OF_LINE.exec(gap)?.[0] ?? "";
    return { after, before: gap.slice(after.length), hasComma: gap !== written };
  });
  const members = nodes.map((node, index): Member => ({
    node,
    before: gaps[index]?.before ?? "",
    after: gaps[index + 1]?.after ?? "",
  }));
  const { before: foot = "", hasComma } = gaps.at(-1) ?? {};
  return { head: gaps[0]?.after ?? "", members, foot, lastComma: hasComma ? "," : "" };
}

/** The member that each new item continues: an equal one, wherever it stands, else the next that is left. */
function pairItems(members: Member[], items: Json[]): (Member | undefined)[] {
  const byValue = Map.groupBy(members.toReversed(), ({ node }) => JSON.stringify(getNodeValue(node)));
  const equal = items.map((item) => byValue.get(JSON.stringify(item))?.pop());
  const taken = new Set(equal);
  const left = members.filter((member) => !taken.has(member)).reverse();
  return equal.map((member) => member ?? left.pop());
}

function pairKeys(members: Member[], object: JsonObject): (Member | undefined)[] {
  const byKey = new Map(members.map((member) => [member.node.children?.[0]?.value as unknown, member]));
  return Object.keys(object).map((key) => byKey.get(key));
}

/**
 * Edits a file's text to hold a new value, so that its comments and layout outlive a pull. A comment
 * moves with its member, and goes when that does. Undefined where the text is not JSON.
 */
export function patchJson(text: string, value: Json): string | undefined {
  const root = readJson(text).value !== undefined && parseTree(text, [], { allowTrailingComma: true });
  if (!root) return undefined;
  const step = /^[\t ]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";

  /** `line` is the break and the indent that the value's line starts with. */
  const fresh = (to: Json, line: string) => JSON.stringify(to, null, step).replaceAll("\n", line);

  function patch(node: Node, to: Json, line: string): string {
    if (same(getNodeValue(node), to)) return text.slice(node.offset, endOf(node));
    const isList = node.type === "array" && Array.isArray(to);
    if (!isList && !(node.type === "object" && isObject(to))) return fresh(to, line);
    const { head, members, foot, lastComma } = membersOf(text, node);
    const entries = Object.entries(to);
    if (members.length === 0 || entries.length === 0) return fresh(to, line);

    const lineOf = (space = "") => /(?:\r\n?|\n)[ \t]*(?=[^\r\n]*$)/.exec(space)?.[0];
    const usualLine = lineOf(members.at(-1)?.before);
    const pairs = isList ? pairItems(members, to) : pairKeys(members, to as JsonObject);
    const parts = entries.map(([key, member], index) => {
      const old = pairs[index];
      // Within a line, the space before a member belongs to its place.
      const space = usualLine ?? (index > 0 ? " " : (/^\s*/.exec(members[0]?.before ?? "")?.[0] ?? ""));
      const before = old && (old === members[index] || /[^ ]/.test(old.before)) ? old.before : space;
      const ownLine = lineOf(before) ?? usualLine ?? line;
      const held = old?.node.type === "property" ? old.node.children?.[1] : old?.node;
      const written =
        old && held
          ? text.slice(old.node.offset, held.offset) + patch(held, member, ownLine)
          : (isList ? "" : `${JSON.stringify(key)}: `) + fresh(member, ownLine);
      return before + written + (index < entries.length - 1 ? "," : lastComma) + (old?.after ?? "");
    });
    // A comment that ended a line must not swallow what now follows it.
    const endsLine = [head, ...pairs.map((old) => old?.after ?? "")].map((after) => after.includes("//"));
    const body = [...parts, foot].map(
      (part, index) => (endsLine[index] && !/^[\r\n]/.test(part) ? line : "") + part,
    );
    return text.charAt(node.offset) + head + body.join("") + text.charAt(endOf(node) - 1);
  }

  return text.slice(0, root.offset) + patch(root, value, lineEnd) + text.slice(endOf(root));
}
