import { statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { addressLines, labelled, pagesOf } from "../addresses.ts";
import { Client } from "../client.ts";
import { command, wholeNumber } from "../command.ts";
import { CommandError, explain } from "../errors.ts";
import { FLOWS_FOLDER, flowsIn, loadPublishable, ownFolder } from "../flow-files.ts";
import { launch } from "../local/launch.ts";
import { markUsed, requireUnused } from "../local/lock.ts";
import { watchFolder } from "../local/watch.ts";
import { emit, note, plain, print } from "../output.ts";
import { packaged } from "../package.ts";
import { keepVar, LOCAL_FILE, localSettings, newToken, strayNames } from "../settings.ts";
import { KNOWLEDGE_FOLDER, syncDocuments } from "../sync/documents.ts";
import { type Pushed, pushFlows } from "../sync/flows.ts";
import { printSynced, type Synced, syncFolder } from "../sync/folder.ts";
import { withLedger } from "../sync/ledger.ts";
import { DEFAULT_PORT, rememberDevServer, STATE_FOLDER } from "../target.ts";

export const dev = command(
  "dev",
  "Run the Worker on this machine, and publish flow files as they are saved.",
  ["dev", "dev flows --port 3000 --data /tmp/turnpike"],
)
  .argument("[folder]", `the flows (default: ${FLOWS_FOLDER}/, else this folder, else the examples)`)
  .option("-p, --port <number>", "the port; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
  .option("--data <folder>", "where conversations and flows are kept", join(STATE_FOLDER, "data"))
  .action(async (named, { port, data }) => {
    const folder = named ?? ownFolder() ?? packaged("examples");
    if (!statSync(folder).isDirectory()) throw new CommandError("not_a_folder", `${folder} is not a folder.`);
    await requireUnused(data);
    stopWithNpm();
    for (const name of strayNames(LOCAL_FILE))
      note(`warning: ${plain(name)} in ${LOCAL_FILE} is not a setting.`);
    if (!localSettings().ADMIN_TOKEN) keepVar(LOCAL_FILE, "ADMIN_TOKEN", newToken());
    const settings = localSettings();
    const ledger = resolve(data, "ledger.json");

    const { watcher, start } = await watchFolder(folder);
    watcher.on("error", report);
    let flows: Pushed[] = [];
    async function prepare(url: string) {
      markUsed(data, url);
      const client = new Client(url, settings.ADMIN_TOKEN ?? "");
      const synced = await syncFolder(client, ledger, folder, { replace: "own" });
      flows = synced.flows;
      show(synced);
      rememberDevServer(url, ledger);
      start((paths) => reload(client, ledger, folder, paths).then(show, report));
    }
    const onLog = (line: string) => note(plain(line));
    const { url } = await launch({ port, dataDir: data, settings, prepare, onLog }).catch(async (error) => {
      await watcher.close();
      throw error;
    });

    const token = `ADMIN_TOKEN in ${process.env.ADMIN_TOKEN ? "the environment" : resolve(LOCAL_FILE)}`;
    const hasModel = Object.keys(settings).some((name) =>
      /^(OPENAI|PROVIDER_\w+)_(API_KEY|BASE_URL)$/.test(name),
    );
    print(addressLines(url, flows));
    print(labelled("Token", token));
    if (!hasModel)
      print(labelled("Model", `none: set OPENAI_API_KEY and OPENAI_MODEL in ${LOCAL_FILE}, and restart`));
    print(`\nWatching ${folder}. Ctrl-C stops.`);
    emit({ type: "ready", url, ...pagesOf(url), token, folder: resolve(folder), data: resolve(data) });
  });

/** Saving a file is the latest word on it, so it replaces whatever the server has. */
function reload(client: Client, ledgerPath: string, folder: string, paths: Set<string>): Promise<Synced> {
  return withLedger(ledgerPath, async (ledger) => {
    const present = flowsIn(folder);
    const files = loadPublishable(
      present.filter((path) => paths.has(path)),
      present,
    );
    const hasDocuments = [...paths].some((path) => path.startsWith(join(folder, KNOWLEDGE_FOLDER, sep)));
    return {
      documents: hasDocuments
        ? await syncDocuments(client, ledger, folder, { replace: "own", edited: paths })
        : [],
      flows: await pushFlows(client, ledger, files, { replace: "any" }),
    };
  });
}

function show(synced: Synced): void {
  printSynced(synced, "Save the file to replace it, or run turnpike pull.");
  if (synced.flows.length + synced.documents.length > 0) emit({ type: "loaded", ...synced });
}

function report(error: unknown): void {
  note(`error: ${plain(explain(error).message)}`);
}

/** npm passes SIGTERM to the shell that runs its script, and that shell dies without passing it on. */
function stopWithNpm(): void {
  if (!["start", "dev", "npx"].includes(process.env.npm_lifecycle_event ?? "")) return;
  const CHECK_MS = 100;
  const parent = process.ppid;
  // Miniflare ends workerd when this process exits.
  setInterval(() => process.ppid !== parent && process.exit(), CHECK_MS).unref();
}
