import { isObject, type Json } from "../../../shared/json.ts";
import { expandValue } from "../../../shared/templates.ts";
import { moveOn } from "../edges.ts";
import { fail } from "../failure.ts";
import type { Run } from "../run.ts";
import { lookupIn } from "../scope.ts";
import { write, writerOf } from "../variables.ts";
import type { NodeHandler } from "./index.ts";

/** Gives the reason if the value is refused. */
function assign(run: Run, name: string, written: Json): string | undefined {
  const lookup = lookupIn(run);
  const isSum = run.program.variables.get(name)?.type === "number" && isObject(written) && "add" in written;
  if (!isSum) return write(run, name, expandValue(written, lookup) ?? null, writerOf(run, written));

  const amount = expandValue(written.add ?? null, lookup);
  if (typeof amount !== "number") return "Only a number can be added.";
  // Fifteen digits are what a double holds exactly, so 0.1 + 0.2 gives 0.3.
  return write(run, name, Number((Number(lookup(name) ?? 0) + amount).toPrecision(15)), "program");
}

export const logic: NodeHandler<"logic"> = {
  enter(run, node) {
    for (const [name, written] of Object.entries(node.set ?? {})) {
      const reason = assign(run, name, written);
      if (reason) return fail(run, { code: "invalid_value", message: `${name}: ${reason}` });
    }
    moveOn(run);
  },
};
