import * as v from "valibot";
import { kept } from "./storage.ts";
import { createStore } from "./store.ts";

const SessionSchema = v.object({ token: v.string(), role: v.picklist(["admin", "operator"]) });
export type Session = v.InferOutput<typeof SessionSchema>;

const forTab = kept("session", SessionSchema, sessionStorage);
const forDevice = kept("session", SessionSchema);

const read = () => forTab.read() ?? forDevice.read();

export const session = createStore(read());
// Signing out of the device signs out every tab that relied on it.
forDevice.watch(() => {
  if (!read()) session.set(undefined);
});

export function signIn(next: Session, remember: boolean): void {
  (remember ? forDevice : forTab).write(next);
  session.set(next);
}

export function signOut(): void {
  forTab.clear();
  forDevice.clear();
  session.set(undefined);
}
