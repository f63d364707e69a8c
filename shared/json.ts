import * as v from "valibot";
import { LIMITS } from "./limits.ts";

export type Json = string | number | boolean | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}

/** Objects treat these keys specially, and valibot's `record` drops them without a word. */
export const SPECIAL_KEYS = ["__proto__", "constructor", "prototype"];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose, so that `constructor` and its like find nothing. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** Every string inside a value, at any depth. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Whether a value is nested past what the code that stores and walks it can take. */
export function isTooDeep(value: Json, room: number = LIMITS.jsonDepth): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((member) => isTooDeep(member, room - 1));
}

// Input reaches these schemas through a JSON parser, so its members need no second walk.
export const JsonSchema = v.any() as v.GenericSchema<Json>;
export const JsonObjectSchema = v.record(v.string(), JsonSchema);
