import type { ToolOf } from "../../flow/tool.ts";
import { compact } from "../compact.ts";
import { isCredential, isCredentialName } from "../credentials.ts";
import { importRequest, textPairs } from "../http-tool.ts";
import { Parameters } from "../parameters.ts";
import type { Source } from "../source.ts";
import { withResponseVariables } from "./results.ts";
import { convertText, readText, type Scope, VARIABLE } from "./scope.ts";

const DEFAULT_TIMEOUT_MS = 120_000;
/** Retell gives code its variables as `dv`, all as text. It stays on one line, so that line numbers match. */
const DYNAMIC_VARIABLES =
  'const dv = Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, typeof value === "string" ? value : JSON.stringify(value)])); ';

/** Whether a variable's default is a credential. */
export function isSecretDefault({ credentialVariables }: Scope, name: string, value: string): boolean {
  return isCredential(name, value) || (value !== "" && credentialVariables.has(name));
}

export function findTool({ components, flow }: Scope, id: string | undefined): Source | undefined {
  const tools = [...components, flow].flatMap((owner) => owner.at("tools").items());
  return tools.find((tool) => id !== undefined && tool.at("tool_id").peek === id);
}

/** Imports a custom function, or a code tool or node, once. Gives its name, or undefined for any other kind. */
export function importTool(scope: Scope, source: Source): string | undefined {
  const { draft, toolNames } = scope;
  const type = source.at("type").oneOf("custom", "code");
  if (!type || toolNames.has(source)) return toolNames.get(source);
  source.at("tool_id").take();
  const name = draft.toolNames.fresh(source.at("name").text() ?? type);
  toolNames.set(source, name);

  const isSpoken =
    source.at("speak_during_execution").peek && source.at("execution_message_type").oneOf("static_text");
  if (isSpoken || !source.at("speak_during_execution").peek) source.at("speak_during_execution").take();
  const shown = compact({
    description: readText(scope, source.at("description")),
    progress: isSpoken ? source.at("execution_message_description").text() : undefined,
  });
  const tool = type === "code" ? readCode(scope, source) : readHttp(scope, source);
  draft.tools.set(name, { ...withResponseVariables(scope, name, tool, source), ...shown });
  return name;
}

function readCode({ draft }: Scope, source: Source): ToolOf<"code"> {
  const code = source.at("code").text() ?? "";
  if (/\b(?:fetch\s*\(|metadata\b)/.test(code)) {
    draft.note(source, "code has no fetch and no metadata here. Make requests with an http tool.");
  }
  // Code can read no secret, so a key in it could only leak.
  const cleaned = code.replace(
    /(?:\b(\w+)["']?\s?[:=]\s?)?(["'`])((?:(?!\2)[^\\\n]){8,2000})\2/g,
    (whole, name = "", quote: string, value: string) => {
      if (!isCredential(String(name), value)) return whole;
      draft.note(source, "a credential in the code was removed.");
      return whole.slice(0, -value.length - 1) + quote;
    },
  );
  return { type: "code", code: /\bdv\b/.test(code) ? DYNAMIC_VARIABLES + cleaned : cleaned };
}

function readHttp(scope: Scope, source: Source): ToolOf<"http"> {
  const { draft } = scope;
  const defaults = scope.flow.at("default_dynamic_variables");
  const [headers, query] = [textPairs(source.at("headers")), textPairs(source.at("query_params"))];
  for (const [field, text] of [...headers, ...query]) {
    if (!isCredentialName(field)) continue;
    for (const [, name = ""] of text.matchAll(VARIABLE)) scope.credentialVariables.add(name.trim());
  }
  // Arguments are named so that one pass over each string can tell them from variables.
  const argument = (key: string) => `{{\0${key}}}`;
  const parameters = new Parameters(source.at("parameters"), (_, property) => property.at("const").text());
  const convert = (text: string) =>
    text.replace(VARIABLE, (whole, written: string) => {
      if (written.startsWith("\0")) return parameters.templates.get(written.slice(1)) ?? "";
      const name = written.trim();
      const value = defaults.at(name).peek;
      const isSecret = typeof value === "string" && isSecretDefault(scope, name, value);
      if (!isSecret) return convertText(scope, whole);
      defaults.at(name).take();
      return draft.credentials.secret(whole, name, `the value of the variable ${name}`);
    });
  const args = Object.fromEntries(
    Array.from(parameters.templates, ([key, template]) => [
      key,
      template.startsWith("{{params.") ? argument(key) : template,
    ]),
  );

  source.at("parameter_type").oneOf("json", "form");
  const isAtRoot = source.at("args_at_root").flag() || source.at("method").peek === "GET";
  if (!isAtRoot) draft.note(source, "the request's call object now holds call_id alone.");
  draft.notes.add(
    "Requests have no X-Retell-Signature. If a server checks it, send a secret header instead.",
  );
  const url = (source.at("url").text() ?? "").replace(/^(?:https?:\/\/)?[^/?#]*/, (origin) =>
    origin.replace(VARIABLE, (whole, name: string) => defaults.at(name.trim()).text() ?? whole),
  );
  const tool = importRequest(draft, source, {
    url,
    headers,
    query,
    body: isAtRoot ? args : { name: source.at("name").text() ?? "", call: { call_id: "{{call_id}}" }, args },
    seconds: (source.at("timeout_ms").number() ?? DEFAULT_TIMEOUT_MS) / 1000,
    convert,
  });
  return { ...tool, ...compact({ parameters: Object.fromEntries(parameters.specs) }) };
}
