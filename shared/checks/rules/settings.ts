import * as v from "valibot";
import { SlugSchema } from "../../flow/fields.ts";
import { quote } from "../report.ts";
import type { Subject } from "../subject.ts";

const CLOCK = ["date", "time", "hour", "minute", "weekday"];
const ORIGIN = /^(?:([a-z][a-z\d+.-]*):\/\/)?(?:\*\.)?([^\s/?#*,@]*[^\s/?#*,@:])(?::\*)?(\/\S*)?$/i;

function throws(action: () => unknown): boolean {
  try {
    action();
    return false;
  } catch {
    return true;
  }
}

export const isTimeZone = (timeZone: string) => !throws(() => new Intl.DateTimeFormat("en", { timeZone }));

function checkTime({ flow: { timezone: timeZone }, references, report }: Subject): void {
  if (timeZone !== undefined) {
    if (isTimeZone(timeZone)) return;
    const advice = report.suggest(timeZone, Intl.supportedValuesOf("timeZone"), "Use one like Europe/Paris.");
    return report.error(
      "invalid_timezone",
      ["timezone"],
      `${quote(timeZone)} is not an IANA time zone. ${advice}`,
    );
  }
  const test = references.names.find(
    ({ name, rest, role }) => role === "compare" && name === "system" && CLOCK.includes(rest.join(".")),
  );
  if (test) report.warn("no_timezone", test.path, "This tests the time in UTC. Set the flow's timezone.");
}

function checkOrigins({ flow: { access = {} }, report }: Subject): void {
  for (const [index, entry] of (access.origins ?? []).entries()) {
    const path = ["access", "origins", index];
    const [, scheme = "https", host, page = "/"] = ORIGIN.exec(entry.trim()) ?? [];
    if (entry.trim() === "*") continue;
    if (!host || !URL.canParse(`${scheme}://${host}`)) {
      report.error(
        "invalid_origin",
        path,
        "Write one origin, like https://shop.example or https://*.shop.example.",
      );
    } else if (page !== "/") {
      report.warn(
        "ignored_field",
        path,
        "Browsers name a page's site alone, so all of it is allowed. Remove the path.",
      );
    }
  }
  for (const [index, host] of (access.mediaHosts ?? []).entries()) {
    if (/^(?:https?:\/\/)?(?:\*\.)?[^\s/?#*,@]*[^\s/?#*,@:](?:\/\S*)?$/i.test(host)) continue;
    report.error(
      "invalid_origin",
      ["access", "mediaHosts", index],
      "Write the host alone, like cdn.shop.example.",
    );
  }
}

/** The settings at the top of a flow. */
export function checkSettings(subject: Subject): void {
  const {
    flow: { language },
    references,
    report,
  } = subject;
  checkTime(subject);
  checkOrigins(subject);
  // "English" is well formed too, but no language has a code that long.
  if (
    language !== undefined &&
    (!/^[a-z]{2,3}(?:-|$)/i.test(language) || throws(() => new Intl.Locale(language)))
  ) {
    report.error("invalid_language", ["language"], "Write a language tag, like en or pt-BR.");
  }
  for (const { kind, name, path } of references.names) {
    const [issue] = (kind === "knowledge" && v.safeParse(SlugSchema, name).issues) || [];
    if (issue) report.error("invalid_name", path, `No knowledge base can have this id. ${issue.message}`);
  }
}
