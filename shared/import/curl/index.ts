import { METHODS, type ToolOf } from "../../flow/tool.ts";
import { SPECIAL_KEYS } from "../../json.ts";
import { compact } from "../compact.ts";
import { Credentials } from "../credentials.ts";
import { ImportError } from "../error.ts";
import { groupPairs, importHeaders, importUrl, readAddress, serviceOf, timeoutOf } from "../request.ts";
import { importBody } from "./body.ts";
import { type Command, readCommand } from "./command.ts";
import { Fields, markPlaceholders } from "./fields.ts";

/** Many times a browser's longest command, cookies and all. */
const MAX_COMMAND_CHARACTERS = 100_000;

const isContentType = ([name]: [string, string]) => name.toLowerCase() === "content-type";

/** Reads a cURL command as an HTTP tool. Throws an `ImportError` where there is no request to be had. */
export function importCurl(text: string): { tool: ToolOf<"http">; notes: string[] } {
  if (text.length > MAX_COMMAND_CHARACTERS) {
    throw new ImportError(
      `A command may have ${MAX_COMMAND_CHARACTERS.toLocaleString("en")} characters at most.`,
    );
  }
  const notes = new Set<string>();
  const note = (line: string) => void notes.add(line);
  const command = readCommand(text, note);
  const method = methodOf(command);
  const address = readAddress(command.url);
  const fields = new Fields(new Credentials(notes), serviceOf(address), note);
  if (!command.url.includes("://")) note("The URL has no scheme, so https is assumed.");
  const url = importUrl({ ...address, path: markPlaceholders(address.path) }, fields);

  const isInQuery = command.isGet || method === "GET";
  if (isInQuery && !command.isGet && command.hasBody) {
    throw new ImportError(
      "A tool's GET can't have a body. Use POST, or add --get to send the data as a query.",
    );
  }
  const more = [...command.query, ...(isInQuery ? command.data : [])].join("&");
  const pairs = [...address.query, ...new URLSearchParams(more)].filter(([key]) => {
    if (SPECIAL_KEYS.includes(key)) note(`A flow can't hold the query key ${key}, so it was left out.`);
    return !SPECIAL_KEYS.includes(key);
  });
  const query = fields.object(groupPairs(pairs), [], true);

  const declared = command.headers.findLast(isContentType);
  const { body, type } = isInQuery ? {} : importBody(command, declared?.[1], fields);
  const headers = [...command.headers];
  if (type) headers.push([declared?.[0] ?? "Content-Type", type]);
  if (command.isJson && !headers.some(([name]) => /^accept$/i.test(name)))
    headers.push(["Accept", "application/json"]);
  const { credentials, service, convertToSecrets: convert } = fields;

  const tool = compact<ToolOf<"http">>({
    type: "http",
    description: `Calls ${method} ${url.replace(/^\w+:\/\//, "").replace(/\{\{\w+\.(\w+)\}\}/g, ":$1")}`,
    method,
    url,
    query,
    headers: importHeaders(headers, command.login ?? address.login, { credentials, service, convert, note }),
    timeoutSeconds: timeoutOf(command.seconds, note),
    parameters: Object.fromEntries(fields.parameters),
  });
  return { tool: body === undefined ? tool : { ...tool, body }, notes: [...notes] };
}

function methodOf({ method, hasBody, isGet }: Command) {
  const wanted = method ?? (hasBody && !isGet ? "POST" : "GET");
  const known = METHODS.find((each) => each === wanted);
  if (!known) throw new ImportError(`A tool's method is one of ${METHODS.join(", ")}.`);
  return known;
}
