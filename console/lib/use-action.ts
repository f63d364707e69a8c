import { useState } from "preact/hooks";
import { messageOf } from "../../shared/errors.ts";
import { toast } from "../ui/toast.tsx";

/** Makes an event handler of async work, with a flag for while it runs. A failure becomes a toast. */
export function useAction<Args extends unknown[]>(work: (...args: Args) => Promise<unknown>) {
  const [busy, setBusy] = useState(false);
  function run(...args: Args): void {
    setBusy(true);
    void work(...args)
      .catch((error: unknown) => toast(messageOf(error), { tone: "danger" }))
      .finally(() => setBusy(false));
  }
  return [run, busy] as const;
}
