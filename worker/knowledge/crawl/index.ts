import { KNOWLEDGE_LIMITS } from "../../../shared/api/knowledge.ts";
import { mediaTypeOf, readFile } from "../formats/index.ts";
import { outcomeOf, Refusal } from "../refusal.ts";
import type { Base } from "../store/base.ts";
import { draftOf } from "../store/documents.ts";
import type { Crawl, Source } from "../store/sources.ts";
import { download } from "./download.ts";
import { enqueue, fail, stopAt } from "./queue.ts";

/** Gentle on the site, and with their redirects within the free plan's 50 requests an invocation. */
const PAGES_PER_STEP = 4;
/** A step that was cut off is tried again one page at a time, and then that page is given up. */
const ATTEMPTS = 3;

type Entry = Crawl["queue"][number];

const documentId = ({ info }: Source, url: string) => `${info.id}:${url}`;

/** Fetches the next few pages of the source that has waited longest. */
export async function crawlStep(base: Base): Promise<void> {
  const source = base.sources.get(base.sources.due() ?? "");
  if (!source) return;
  const { crawl } = source;
  const entries = crawl.queue.slice(crawl.done, crawl.done + (crawl.attempts > 0 ? 1 : PAGES_PER_STEP));
  const givenUp = crawl.attempts++ >= ATTEMPTS;
  crawl.endBy ??= Date.now() + KNOWLEDGE_LIMITS.sourceMinutes * 60_000;
  base.sources.save(source);

  await Promise.all(
    entries.map(async (entry) => {
      const outcome = await outcomeOf(async () => {
        if (givenUp)
          throw new Refusal("too_large", "Reading the page took more memory or time than there is.");
        await visit(base, source, entry);
      });
      if (outcome.ok) return;
      fail(source, entry.url, outcome);
      if (entry.sitemap || entry === crawl.queue[0]) crawl.listsAll = false;
    }),
  );
  if (!isCurrent(base, source)) return;
  crawl.done += entries.length;
  crawl.attempts = 0;
  base.tables.transaction(() => {
    if (isOver(source)) finish(base, source);
    base.sources.save(source);
  });
}

/** The owner may delete a source or start it again at any await. */
function isCurrent({ sources }: Base, { info, crawl }: Source): boolean {
  return sources.get(info.id)?.crawl.run === crawl.run;
}

async function visit(base: Base, source: Source, entry: Entry): Promise<void> {
  const { info, crawl } = source;
  const file = await download(entry.url);
  crawl.bytes += file.bytes.length;
  const isXml =
    mediaTypeOf(file).endsWith("/xml") ||
    [new URL(entry.url).pathname, file.name].some((name) => /\.xml(\.gz)?$/i.test(name));
  if (entry.sitemap || (isXml && entry === crawl.queue[0])) {
    const sitemap = (await import("./sitemap.ts")).readSitemap(file);
    entry.sitemap = true;
    info.pages.found--;
    return enqueue(source, sitemap);
  }
  const options = { source: info.id, url: info.public ? file.url : undefined };
  const draft = await draftOf(documentId(source, entry.url), await readFile(file), options);
  if (isCurrent(base, source)) base.documents.save(draft);
  info.pages.read++;
}

function isOver(source: Source): boolean {
  const { done, queue, bytes, endBy = Infinity } = source.crawl;
  if (done === queue.length) return true;
  if (bytes > KNOWLEDGE_LIMITS.sourceBytes) stopAt(source, KNOWLEDGE_LIMITS.sourceBytes, "bytes");
  else if (Date.now() > endBy) stopAt(source, KNOWLEDGE_LIMITS.sourceMinutes, "minutes");
  else return false;
  return true;
}

/** Removes the pages that the source no longer lists. One that merely failed keeps its previous version. */
function finish({ documents }: Base, source: Source): void {
  const { info, crawl } = source;
  if (crawl.listsAll && info.pages.read > 0) {
    const listed = new Set(crawl.queue.map(({ url }) => documentId(source, url)));
    const gone = documents.idsFrom(info.id).filter((id) => !listed.has(id));
    for (const id of gone) documents.delete(id);
    info.pages.removed = gone.length;
  }
  info.status = info.pages.read > 0 ? "done" : "failed";
  info.finishedAt = Date.now();
  crawl.queue = crawl.queue.slice(0, 1);
}
