import { CurlRequestSchema, ImportedFlowSchema, ImportedToolSchema } from "../../shared/api/import.ts";
import { readJson } from "../../shared/checks/index.ts";
import { importCurl, ImportError, importFlow } from "../../shared/import/index.ts";
import { JsonObjectSchema } from "../../shared/json.ts";
import { LIMITS } from "../../shared/limits.ts";
import { decodeText } from "./body.ts";
import { ApiError } from "./errors.ts";
import { type Route, route } from "./route.ts";

function orRefuse<T>(convert: () => T): T {
  try {
    return convert();
  } catch (error) {
    throw error instanceof ImportError ? new ApiError(422, "cannot_import", error.message) : error;
  }
}

export const importRoutes: Route[] = [
  route({
    method: "POST",
    path: "/api/import/flow",
    access: ["admin"],
    summary: "Convert a Bolna graph agent or a Retell conversation flow",
    description: "The body is the other product's JSON file. Nothing is saved.",
    raw: { type: "application/json", schema: JsonObjectSchema },
    maxBytes: LIMITS.flowBytes,
    response: ImportedFlowSchema,
    handle({ bytes }) {
      const { value, problems } = readJson(decodeText(bytes));
      const [problem] = problems;
      if (problem) throw new ApiError(400, problem.code, problem.message, { problems });
      return orRefuse(() => importFlow(value));
    },
  }),
  route({
    method: "POST",
    path: "/api/import/curl",
    access: ["admin"],
    summary: "Convert a cURL command to an HTTP tool",
    description: "Nothing is saved or sent.",
    body: CurlRequestSchema,
    response: ImportedToolSchema,
    handle: ({ body }) => orRefuse(() => importCurl(body.command)),
  }),
];
