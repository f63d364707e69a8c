import { parse } from "acorn";
import { asFunction, CODE_PREFIX } from "../../code.ts";
import { HEADER_NAME, type ToolOf } from "../../flow/tool.ts";
import { own } from "../../json.ts";
import { parseTemplate, tokensIn } from "../../templates.ts";
import type { Path } from "../path.ts";
import type { Report } from "../report.ts";
import type { Subject } from "../subject.ts";

const CREDENTIAL =
  /^(?:(?:proxy-)?authorization|cookie|key|password)$|(?:api|access|auth|subscription|secret)[-_]?key$|(?:token|secret)$/i;
/** Stands in for a template while a URL is taken apart. */
const HOLE = "\0";

function checkUrl(url: string, path: Path, report: Report): void {
  const shape = parseTemplate(url.trim())
    .map((part) => (typeof part === "string" ? part : HOLE))
    .join("");
  if (/^\/(?![/\\])/.test(shape)) return;
  const origin = /^(?:[^/\\?#]*\/\/)?[^/\\?#]*/.exec(shape)?.[0] ?? "";
  if (origin.includes(HOLE)) {
    const message =
      "A value could send this request to another server. Write the host in full, and end it with /.";
    report.error("template_in_host", path, message);
  } else if (!/^https?:\/\//i.test(origin) || !URL.canParse(origin)) {
    report.error(
      "invalid_url",
      path,
      "Start this address with https://, http:// or, for a static file, a single /.",
    );
  } else if (origin.includes("@")) {
    report.error(
      "invalid_url",
      path,
      "Move the user name and password to an Authorization header, as a secret.",
    );
  }
}

function checkHttp(tool: ToolOf<"http">, path: Path, subject: Subject): void {
  const { report } = subject;
  const { url, method = "GET", headers = {}, query = {} } = tool;
  const refuse = (keys: Path, message: string) =>
    report.error("invalid_request", [...path, ...keys], message);
  checkUrl(url, [...path, "url"], report);
  if (/^\s*\//.test(url) && method !== "GET")
    refuse(["method"], "A static file can only be read. Use GET, or a full URL.");
  if (method === "GET" && tool.body !== undefined && subject.isIntact(path)) {
    refuse(["body"], "A GET has no body. Use query, or set method to POST.");
  }
  for (const [name, value] of Object.entries(headers)) {
    if (!HEADER_NAME.test(name))
      refuse(["headers", name], "Use letters, digits and hyphens in a header's name.");
    if (name.toLowerCase() === "host" && tokensIn(value).length > 0) {
      report.error("template_in_host", [...path, "headers", name], "Write the Host header in full.");
    }
  }

  const inUrl = [...new URLSearchParams(url.split("?")[1])].map(([name, value]) => ({
    name,
    value,
    keys: ["url"],
  }));
  const inFields = Object.entries({ headers, query }).flatMap(([field, entries]) =>
    Object.entries(entries).map(([name, value]) => ({ name, value, keys: [field, name] })),
  );
  for (const { name, value, keys } of [...inFields, ...inUrl]) {
    const isLiteral = typeof value === "string" && value.trim() !== "" && tokensIn(value).length === 0;
    if (!isLiteral || !(CREDENTIAL.test(name) || /^Bearer \S/.test(value))) continue;
    const message =
      "Anyone who reads this flow or its traces sees this key. Write {{secret.NAME}}, and set SECRET_NAME.";
    report.warn("literal_key", [...path, ...keys], message);
  }
}

function syntaxFault(code: string): string | undefined {
  try {
    const [first, ...rest] = parse(asFunction(code), { ecmaVersion: "latest" }).body;
    const isOneFunction =
      first?.type === "ExpressionStatement" && first.expression.type === "FunctionExpression";
    return isOneFunction && rest.length === 0 ? undefined : "A } closes the function before the code's end";
  } catch (error) {
    const [, reason, line, column] =
      /^(.*) \((\d+):(\d+)\)$/.exec(error instanceof Error ? error.message : "") ?? [];
    if (!reason) return "It nests too deeply";
    if (Number(line) > code.split("\n").length) return "The code stops short, or its brackets do not pair up";
    const offset = line === "1" ? CODE_PREFIX.length : 0;
    return `${reason}, at line ${line}, column ${Number(column) - offset + 1} of the code`;
  }
}

function checkCode(code: string, path: Path, report: Report): void {
  const fault = syntaxFault(code);
  if (fault) report.error("code_syntax", path, `${fault}. Write the body of a JavaScript function.`);
}

/** Each tool's definition can run. */
export function checkTools(subject: Subject): void {
  const { flow, references, report } = subject;
  for (const [name, tool] of Object.entries(flow.tools ?? {})) {
    if (tool.type === "http") checkHttp(tool, ["tools", name], subject);
    if (tool.type === "code") checkCode(tool.code, ["tools", name, "code"], report);
  }
  const given = references.names.filter(
    ({ kind, role, path }) => kind === "tool" && role === "use" && path.at(-2) === "tools",
  );
  for (const name of new Set(given.map((each) => each.name))) {
    const tool = own(flow.tools, name);
    if (!tool || tool.description?.trim() || !subject.isIntact(["tools", name])) continue;
    report.warn(
      "undescribed_tool",
      ["tools", name],
      "An agent decides by a tool's description when to call it. Add one.",
    );
  }
}
