import { join } from "node:path";

/** A path inside the package. This file and its bundle, dist/cli-main.js, both lie one folder down. */
export function packaged(...path: string[]): string {
  return join(import.meta.dirname, "..", ...path);
}
