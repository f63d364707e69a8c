import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { readJson } from "../../shared/checks/index.ts";
import type { JsonObject } from "../../shared/json.ts";
import { command, slug } from "../command.ts";
import { CommandError } from "../errors.ts";
import { readText, writeJson } from "../files.ts";
import { FLOWS_FOLDER, ownFolder } from "../flow-files.ts";
import { emit, fail, print } from "../output.ts";
import { inParallel } from "../parallel.ts";
import { fetchFlow, listFlows } from "../sync/flows.ts";
import { fingerprint, withLedger } from "../sync/ledger.ts";
import { patchJson } from "../sync/patch.ts";
import { findTarget, productionOption, urlOption } from "../target.ts";

const SENTENCES = {
  created: "created.",
  updated: "updated.",
  rewritten: "was not JSON, and is written anew.",
  unchanged: "unchanged.",
  ahead: "has changes that the server lacks, and was left so. Push it, or pull with --force.",
  conflict: "differs from the server's, and was left so. Pull with --force, or to another --dir.",
};

export const pull = command("pull", "Write a server's flows to files, keeping the files' comments.", [
  "pull --production",
  "pull support --dir /tmp/live",
])
  .argument("[ids...]", "the flows (default: all)")
  .addOption(urlOption())
  .addOption(productionOption())
  .option("--dir <folder>", `where to write (default: where your flows are, else ${FLOWS_FOLDER}/)`)
  .option("--draft", "take the newest version, even if it is not published")
  .option("--force", "replace files that have changed here")
  .action(async (ids, { dir: named, draft, force, ...server }) => {
    const own = ownFolder();
    const dir = named ?? own ?? FLOWS_FOLDER;
    const { client, ledger: ledgerPath } = findTarget(server);
    const present = await listFlows(client);
    const wanted = [...new Set(ids.length > 0 ? ids : present.keys())].map((id) => {
      const info = present.get(id);
      if (!info) throw new CommandError("not_found", `${client.url} has no flow "${id}".`);
      // The id becomes a file's name, so it is checked whoever sent it.
      return { ...info, id: slug(id) };
    });

    const flows = await withLedger(ledgerPath, (ledger) =>
      inParallel(wanted, async (info) => {
        const { id, latest, published } = info;
        const { newest, live, mark } = await fetchFlow(client, info);
        const [flow, version] = live && !draft ? [live, published] : [newest, latest];
        const file = join(dir, existsSync(join(dir, `${id}.jsonc`)) ? `${id}.jsonc` : `${id}.json`);
        const agreed = ledger.flows.get(id);
        // A copy in another folder says nothing of the file that is pushed.
        const home = agreed?.path && existsSync(agreed.path) ? dirname(agreed.path) : (own ?? dir);
        const isCopy = named !== undefined && resolve(named) !== resolve(home);
        const status = await write(file, flow, agreed?.file, force);
        if (status !== "ahead" && status !== "conflict" && !isCopy) {
          ledger.flows.set(id, { path: file, file: fingerprint(flow), server: mark });
        }
        const newer = version === latest ? "" : ` Version ${latest} is newer: --draft takes it.`;
        print(
          `${file} (${version === published ? "version" : "draft"} ${version}): ${SENTENCES[status]}${newer}`,
        );
        return { id, file, version, published: version === published, status };
      }),
    );
    const ok = flows.every(({ status }) => status !== "conflict");
    if (flows.length === 0) print(`${client.url} has no flows.`);
    emit({ ok, url: client.url, flows });
    if (!ok) fail();
  });

async function write(file: string, flow: JsonObject, agreed: string | undefined, force = false) {
  if (!existsSync(file)) return writeJson(file, flow).then(() => "created" as const);
  const text = readText(file);
  const ours = fingerprint(Object(readJson(text).value) as object);
  const theirs = fingerprint(flow);
  if (ours === theirs) return "unchanged";
  if (ours !== agreed && !force) return theirs === agreed ? "ahead" : "conflict";
  const patched = patchJson(text, flow);
  await (patched ? writeFile(file, patched) : writeJson(file, flow));
  return patched ? "updated" : "rewritten";
}
