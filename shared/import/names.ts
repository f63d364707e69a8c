import { SPECIAL_KEYS } from "../json.ts";

/** Leaves room for a number within the 64 characters that a name may have. */
const NAME_CHARACTERS = 56;

export function asSlug(text: string): string {
  return text.replace(/[^\w-]+/g, "_").slice(0, NAME_CHARACTERS) || "unnamed";
}

export function asIdentifier(text: string): string {
  return asSlug(text.replace(/\W+/g, "_").replace(/^(?=\d)/, "_"));
}

/** Hands out valid names that differ from each other. */
export class Names {
  readonly #clean: (text: string) => string;
  /** Each name in use, with the last number that was put after it. */
  readonly #taken: Map<string, number>;
  readonly #byKey = new Map<string, string>();

  constructor(clean: (text: string) => string, reserved: readonly string[] = []) {
    this.#clean = clean;
    this.#taken = new Map([...SPECIAL_KEYS, ...reserved].map((name) => [name, 1]));
  }

  fresh(wanted: string): string {
    const base = this.#clean(wanted);
    let name = base;
    let number = this.#taken.get(base) ?? 1;
    while (this.#taken.has(name)) name = `${base}_${++number}`;
    this.#taken.set(name, 1).set(base, number);
    return name;
  }

  /** The same key always gets the same name. */
  of(key: string, wanted = key): string {
    const name = this.#byKey.get(key) ?? this.fresh(wanted);
    this.#byKey.set(key, name);
    return name;
  }
}
