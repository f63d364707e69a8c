import * as v from "valibot";
import { kept } from "../lib/storage.ts";
import { createStore } from "../lib/store.ts";

const PreferencesSchema = v.object({
  /** Visitors see it, and a claim is held under it. */
  name: v.optional(v.string()),
  sound: v.boolean(),
  notify: v.boolean(),
});
type Preferences = v.InferOutput<typeof PreferencesSchema>;

const stored = kept("operator", PreferencesSchema);
const read = () => stored.read() ?? { sound: true, notify: false };

export const preferences = createStore<Preferences>(read());
stored.watch(() => preferences.set(read()));

export function prefer(change: Partial<Preferences>): void {
  preferences.set({ ...preferences.get(), ...change });
  stored.write(preferences.get());
}
