import * as v from "valibot";

/** The prefix holds the format's version, so that a later console ignores what it cannot read. */
const keyOf = (name: string) => `turnpike.console.1.${name}`;

/** A JSON value that the browser keeps. One that no longer fits the schema reads as absent. */
export function kept<T>(name: string, schema: v.GenericSchema<unknown, T>, storage = localStorage) {
  return {
    read(): T | undefined {
      const result = v.safeParse(v.pipe(v.string(), v.parseJson(), schema), storage.getItem(keyOf(name)));
      return result.success ? result.output : undefined;
    },
    write: (value: T) => storage.setItem(keyOf(name), JSON.stringify(value)),
    clear: () => storage.removeItem(keyOf(name)),
    /** Hears of changes made by other tabs, until the signal aborts. */
    watch(listener: () => void, signal?: AbortSignal) {
      addEventListener("storage", ({ key }) => key === keyOf(name) && listener(), { signal });
    },
  };
}
