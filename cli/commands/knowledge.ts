import { statSync } from "node:fs";
import { basename } from "node:path";
import { Command } from "commander";
import { isWebUrl, type SourceReport } from "../../shared/api/knowledge.ts";
import { command, slug } from "../command.ts";
import { CommandError } from "../errors.ts";
import { count, emit, fail, note, plain, print } from "../output.ts";
import {
  describeUpload,
  type DocumentFile,
  documentsIn,
  eachDocument,
  ENDINGS,
  isSynced,
  upload,
} from "../sync/documents.ts";
import { withLedger } from "../sync/ledger.ts";
import { fetchSource } from "../sync/sources.ts";
import { findTarget, productionOption, urlOption } from "../target.ts";

function findDocuments(base: string, paths: string[]): DocumentFile[] {
  const files = paths.flatMap((path) =>
    statSync(path).isDirectory() ? documentsIn(path, base) : [{ base, id: basename(path), path }],
  );
  if (files.length === 0 && paths.length > 0) {
    throw new CommandError(
      "no_documents",
      `No file in ${paths.join(", ")} ends in one of: ${ENDINGS.join(", ")}.`,
    );
  }
  for (const [id, twins] of Map.groupBy(files, (file) => file.id)) {
    if (twins.length === 1) continue;
    const names = twins.map(({ path }) => path).join(" and ");
    throw new CommandError(
      "duplicate_id",
      `${names} would each be saved as "${id}". Add the folder that holds them.`,
    );
  }
  return files;
}

const add = command("add", "Add files or a website to a knowledge base, replacing those of the same name.", [
  "knowledge add help docs/ returns.pdf --production",
  "knowledge add help https://shop.example/sitemap.xml",
])
  .argument("<base>", "the knowledge base's id", slug)
  .argument(
    "<places...>",
    `files, addresses of pages or sitemaps, or folders to search for: ${ENDINGS.join(", ")}`,
  )
  .option("--private", "keep the fetched pages' addresses from visitors")
  .addOption(urlOption())
  .addOption(productionOption())
  .action(async (base, places, { private: isPrivate, ...server }) => {
    const { urls = [], paths = [] } = Object.groupBy(places, (place) => (isWebUrl(place) ? "urls" : "paths"));
    const files = findDocuments(base, paths);
    const { client, ledger } = findTarget(server);
    let finished = 0;
    const progress = (line: string) => note(`[${finished + 1}/${files.length + urls.length}] ${line}`);
    const documents = await withLedger(ledger, (known) =>
      eachDocument(files, async (file) => {
        const result = await upload(client, file, isSynced(known, file) ? known : undefined);
        progress(describeUpload(result));
        finished++;
        return result;
      }),
    );
    const sources: SourceReport[] = [];
    for (const url of urls) {
      const source = await fetchSource(client, base, { url, public: !isPrivate }, progress);
      for (const failure of source.failures) progress(plain(`${failure.url}: refused. ${failure.message}`));
      finished++;
      sources.push(source);
    }

    const pages = (key: "read" | "failed") => sources.reduce((sum, source) => sum + source.pages[key], 0);
    const refusedFiles = documents.filter(({ status }) => status === "refused").length;
    const [saved, refused] = [files.length - refusedFiles + pages("read"), refusedFiles + pages("failed")];
    const ok =
      refused === 0 &&
      sources.every(
        ({ status, stopped, failures }) => status === "done" && !stopped && failures.length === 0,
      );
    print(`${count(saved, "document")} saved in ${base}${refused ? `, ${refused} refused` : ""}.`);
    emit({ ok, url: client.url, documents, sources });
    if (!ok) fail();
  });

export const knowledge = new Command("knowledge")
  .description("Fill knowledge bases.")
  .addCommand(add)
  .exitOverride();
