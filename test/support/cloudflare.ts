import { buffer } from "node:stream/consumers";
import { listen } from "./listen.ts";

/**
 * As much of Cloudflare's API as Wrangler needs in order to deploy, on loopback.
 * `onSecrets` gets the Worker's secrets whenever they change.
 */
export async function startCloudflare(onSecrets) {
  const account = { secrets: {}, uploads: [] };

  async function setSecrets(entries) {
    Object.assign(account.secrets, Object.fromEntries(entries));
    await onSecrets(account.secrets);
  }

  async function answer(method, path, body) {
    if (method === "PUT" && /scripts\/[^/]+$/.test(path)) {
      const form = await body.formData();
      const metadata = JSON.parse(form.get("metadata"));
      account.uploads.push({ name: path.split("/").at(-1), metadata, files: [...form.keys()] });
      const secrets = metadata.bindings.filter(({ type }) => type === "secret_text");
      await setSecrets(secrets.map(({ name, text }) => [name, text]));
      return { id: "script", deployment_id: "0".repeat(32), startup_time_ms: 1 };
    }
    if (path.endsWith("/secrets-bulk")) {
      await setSecrets(Object.values((await body.json()).secrets).map(({ name, text }) => [name, text]));
      return {};
    }
    if (path.endsWith("/secrets"))
      return Object.keys(account.secrets).map((name) => ({ name, type: "secret_text" }));
    if (path.endsWith("/assets-upload-session")) return { jwt: "uploaded", buckets: [] };
    if (path.endsWith("/subdomain")) return { subdomain: "example", enabled: true, previews_enabled: true };
    if (path.endsWith("/scripts")) return [];
    return undefined;
  }

  async function respond(request, response) {
    const body = new Response(await buffer(request), { headers: request.headers });
    const result = await answer(request.method, request.url.split("?")[0], body);
    const errors = result ? [] : [{ code: 10007, message: "This Worker does not exist on your account." }];
    response.writeHead(result ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify({ success: errors.length === 0, errors, messages: [], result }));
  }

  const { url, close } = await listen(respond);
  const env = {
    CLOUDFLARE_API_BASE_URL: url,
    CLOUDFLARE_API_TOKEN: "test-token",
    CLOUDFLARE_ACCOUNT_ID: "0".repeat(32),
  };
  return { account, env, stop: close };
}
