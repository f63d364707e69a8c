import { APIConnectionError } from "openai/core/error";
import { responseError } from "./failure.ts";
import { jsonOrText } from "./json.ts";
import type { Provider } from "./providers.ts";

/** The SDK takes longer to build a request than a turn takes to step, so it builds one for each provider. */
const built = new WeakMap<Provider, { url: string; headers: [string, string][] }>();

async function build(provider: Provider, path: string) {
  const { url, req } = await provider.client.buildRequest({ method: "post", path, body: {} });
  const request = { url, headers: [...req.headers] };
  built.set(provider, request);
  return request;
}

/** Asks a provider for a reply at its API's one path. */
export async function post(
  provider: Provider,
  path: string,
  body: object,
  signal: AbortSignal,
): Promise<Response> {
  const { url, headers } = built.get(provider) ?? (await build(provider, path));
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(
    (cause: Error) => {
      throw new APIConnectionError({ cause });
    },
  );
  if (response.ok) return response;
  const said = (await response.text().catch(() => "")).trim();
  throw responseError(said ? jsonOrText(said) : `The provider answered ${response.status}.`, response);
}
