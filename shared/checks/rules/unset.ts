import { needsArgument } from "../../flow/variable.ts";
import { own } from "../../json.ts";
import type { Facts } from "../known.ts";
import type { Path } from "../path.ts";
import type { Name } from "../references.ts";
import { quote } from "../report.ts";
import { entryOf, type Subject } from "../subject.ts";
import { writtenVariables } from "./variables.ts";

const ADVICE = "Give it a fallback, as in {{name|there}}, or set it on every path that leads here.";

/** A template whose value is missing shows its braces to the visitor, or fails a tool. */
export function checkUnset(subject: Subject): void {
  const { flow, known, report } = subject;
  if (subject.hasFaults) return;
  const written = writtenVariables(subject);

  /** The value that a template can't do without. */
  function needOf({ name, template, path }: Name): string | undefined {
    if (!template || template.token.fallback !== undefined || template.place === "prompt") return undefined;
    const { place, isWhole, token } = template;
    // A variable that nothing writes has its own warning, and a server may always send an identity.
    const isFromVisitor = (name === "user" || name === "profile") && place === "message";
    if (!isFromVisitor && !(written.has(name) && own(flow.variables, name))) return undefined;
    if (!isWhole || place === "message") return token.path;
    if (place === "request") return own(flow.variables, name)?.required === false ? undefined : token.path;
    return isRequiredArgument(path) ? token.path : undefined;
  }

  function isRequiredArgument(path: Path): boolean {
    if (path.at(-2) !== "args") return false;
    const { tool } = path.slice(0, -2).reduce((value, key) => Object(value)[key], Object(flow));
    const spec = own(own(flow.tools, tool)?.parameters, String(path.at(-1)));
    return spec !== undefined && needsArgument(spec);
  }

  // What each saved message and http tool needs, worked out once however often it is used.
  const needs = new Map<string, { paths: string[]; facts: Facts }>();
  function missingFor({ kind, name }: Name, facts: Facts): string | undefined {
    if (kind === "tool" && own(flow.tools, name)?.type !== "http") return undefined;
    const entry = [kind === "tool" ? "tools" : "messages", name];
    let need = needs.get(entryOf(entry));
    if (!need) {
      const paths = [...new Set(subject.namesIn(entry).flatMap((each) => needOf(each) ?? []))];
      needs.set(entryOf(entry), (need = { paths, facts: known.of(paths) }));
    }
    return need.facts & ~facts ? need.paths.find((path) => !known.has(facts, path)) : undefined;
  }

  for (const step of subject.graphs[0]?.steps.values() ?? []) {
    const { node } = step;
    const onEdges = known.onEdges(step);
    const factsAt = ([, , field, index]: Path): Facts => {
      const arrival = known.onArrival(step);
      if (field === "edges") return onEdges[Number(index)] ?? arrival;
      if (field === "set") return known.afterWork(step) | arrival;
      const hook = field === "hooks" && "hooks" in node ? node.hooks?.[Number(index)] : undefined;
      return hook ? known.afterWork(step) | known.impliedBy(hook.if) : arrival;
    };

    for (const each of subject.namesIn(step.path)) {
      const { kind, name, path } = each;
      const isRun = kind === "tool" && path.at(-1) === "tool" && !(path[2] === "edges" && path.length === 5);
      if (isRun || (kind === "message" && path.at(-1) === "use")) {
        const missing = missingFor(each, factsAt(path));
        if (missing)
          report.warn(
            "maybe_unset",
            path,
            `${quote(name)} reads {{${missing}}}, which may be unset here. ${ADVICE}`,
          );
        continue;
      }
      const need = needOf(each);
      if (need && !known.has(factsAt(path), need)) {
        report.warn("maybe_unset", path, `{{${need}}} may be unset here. ${ADVICE}`);
      }
    }
  }
}
