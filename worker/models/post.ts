import { messageOf } from "../../shared/errors.ts";
import { ModelError, providerError, retryAfterMs } from "./failure.ts";
import { jsonOrText } from "./json.ts";
import type { Provider } from "./providers.ts";

/** Asks for a reply. A visitor waits for this, and the SDK's client is several times slower to send it. */
export async function post({ url, headers }: Provider, body: object, signal: AbortSignal): Promise<Response> {
  let response: Response;
  try {
    response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal });
  } catch (error) {
    // Node puts the reason in the cause.
    throw new ModelError("unreachable", `No connection: ${messageOf((error as Error).cause ?? error)}`);
  }
  if (response.ok) return response;

  const { status } = response;
  const said = await response.text().catch(() => "");
  const error = providerError(jsonOrText(said.trim() || `The provider answered ${status}.`), status);
  error.retryAfterMs = retryAfterMs(response.headers);
  throw error;
}
