import { Client } from "../client.ts";
import { note, plain } from "../output.ts";
import { localSettings, newToken } from "../settings.ts";
import { describeUpload, documentsBeside, eachDocument, upload } from "../sync/documents.ts";
import { launch } from "./launch.ts";

/** Does some work against a Worker of its own, with the local settings and the documents of these folders. */
export async function withThrowaway<T>(folders: string[], work: (client: Client) => Promise<T>): Promise<T> {
  const settings = { ...localSettings(), ADMIN_TOKEN: newToken() };
  const worker = await launch({ port: 0, settings, onLog: (line) => note(plain(line)) });
  try {
    const client = new Client(worker.url, settings.ADMIN_TOKEN);
    const files = [...new Set(folders)].flatMap(documentsBeside);
    for (const result of await eachDocument(files, (file) => upload(client, file))) {
      if (result.status === "refused") note(describeUpload(result));
    }
    return await work(client);
  } finally {
    await worker.stop();
  }
}
