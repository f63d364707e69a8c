import type { Json } from "../../../shared/json.ts";
import { isJson } from "../json.ts";
import type { DraftCall, Reply } from "../reply.ts";

export interface CallDelta {
  index?: number | null;
  id?: string | null;
  type?: string | null;
  function?: { name?: string | null; arguments?: Json } | null;
  [field: string]: Json | undefined;
}

/** Joins the pieces of function calls. Servers leave out or reuse the index, the id, or both. */
export function callJoiner(reply: Reply): (delta: CallDelta) => void {
  const byIndex = new Map<number, DraftCall>();

  return ({ index, id, type: _type, function: piece, ...fields }) => {
    const name = piece?.name ?? "";
    const given = piece?.arguments ?? "";
    const written = typeof given === "string" ? given : JSON.stringify(given);

    let call = typeof index === "number" ? byIndex.get(index) : reply.calls.at(-1);
    if (id && !name && call?.id !== id) call = reply.calls.findLast((known) => known.id === id) ?? call;
    if (!call || startsAnother(call, id ?? "", name, written)) call = reply.addCall();
    if (typeof index === "number") byIndex.set(index, call);

    if (id && !call.id) reply.count((call.id = id));
    if (name && name !== call.name) {
      reply.count(name);
      call.name += name;
    }
    reply.count(written);
    call.arguments += written;
    reply.hearCall(call, written);
    for (const [field, value] of Object.entries(fields)) {
      if (value && reply.keepsReasoning(JSON.stringify(value).length)) call.fields[field] = value;
    }
  };
}

/** Only a piece with a name can start a call, though some servers repeat the name on every piece. */
function startsAnother(call: DraftCall, id: string, name: string, written: string): boolean {
  if (!name || !call.name) return false;
  if (id && call.id && id !== call.id) return true;
  if (name !== call.name) return call.arguments !== "";
  const mayOpen = written.startsWith("{") || (written === "" && id !== call.id);
  return mayOpen && isJson(call.arguments);
}
