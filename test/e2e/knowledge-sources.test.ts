import { gzipSync } from "node:zlib";
import { afterAll, beforeEach, expect, test } from "vitest";
import { baseOn } from "../support/knowledge.ts";
import { listen } from "../support/listen.ts";
import { startServer } from "../support/server.ts";

let pages;
let requested;
const site = await listen(async (request, response) => {
  requested.push(request.url);
  const page = pages[request.url] ?? { status: 404 };
  const {
    status = 200,
    type = "text/html",
    location,
    body,
  } = await (typeof page === "function" ? page() : page);
  response.writeHead(status, { "content-type": type, ...(location && { location }) }).end(body);
});
const strangers = [];
const otherSite = await listen((request, response) => response.end(String(strangers.push(request.url))));
const server = await startServer();
afterAll(() => Promise.all([server.stop(), site.close(), otherSite.close()]));
beforeEach(() => void ([pages, requested] = [{}, []]));

const html = (text) => ({ body: `<title>Acme</title><nav>Menu</nav><p>${text}</p>` });
const sitemap = (paths, [root, item] = ["urlset", "url"]) => ({
  type: "application/xml",
  body: `<?xml version="1.0"?><${root}>${paths.map((path) => `<${item}><loc>${new URL(path, site.url)}</loc></${item}>`).join("")}</${root}>`,
});
const index = (paths) => sitemap(paths, ["sitemapindex", "sitemap"]);

const start = (base, path, options) =>
  base.call("PUT", "/sources/site", { url: site.url + path, ...options });
async function ended(base) {
  await expect.poll(async () => (await base.get("/sources/site")).status).not.toBe("fetching");
  return base.get("/sources/site");
}
const fetchSource = async (base, ...source) => (await start(base, ...source), ended(base));

test("a page is fetched in the background, and cited where its redirects end", async () => {
  const held = Promise.withResolvers();
  pages = { "/old": { status: 301, location: "/new" }, "/new": () => held.promise };
  const base = baseOn(server);
  expect(await start(base, "/old")).toMatchObject({ status: 202, body: { status: "fetching" } });
  held.resolve(html("Lanterns"));
  expect(await ended(base)).toMatchObject({ status: "done", pages: { found: 1, read: 1, failed: 0 } });
  expect(await base.search("lantern")).toMatchObject([
    { text: "Lanterns", title: "Acme", url: `${site.url}/new` },
  ]);

  pages = {};
  await fetchSource(base, "/old", { public: false });
  expect((await base.search("lantern"))[0]).not.toHaveProperty("url");
});

test("an index's sitemaps are followed, and each page that fails is named", async () => {
  pages = {
    "/sitemap.xml": index(["/a.xml.gz", "/b", "/sitemap.xml"]),
    "/a.xml.gz": {
      type: "application/gzip",
      body: gzipSync(sitemap(["/1", "/2", "/gone", "/away", "/loop"]).body),
    },
    "/b": sitemap(["/1#top", "/photo", "/huge", `${otherSite.url}/page`]),
    "/1": html("Lanterns"),
    "/2": { type: "text/markdown", body: "Stoves" },
    "/away": { status: 302, location: otherSite.url },
    "/loop": { status: 302, location: "/loop" },
    "/photo": { type: "image/png", body: "PNG" },
    "/huge": { body: Buffer.alloc(10_000_001, "a") },
  };
  const base = baseOn(server);
  const report = await fetchSource(base, "/sitemap.xml");
  expect(report).toMatchObject({ status: "done", pages: { found: 8, read: 2, failed: 6 } });
  expect(
    Object.fromEntries(report.failures.map(({ url, message }) => [new URL(url).pathname, message])),
  ).toEqual({
    "/gone": expect.stringContaining("404"),
    "/away": expect.stringContaining("another site"),
    "/loop": expect.stringContaining("more than 5 times"),
    "/photo": expect.stringContaining("image/png"),
    "/huge": expect.stringContaining("10,000,000 bytes"),
    "/page": expect.stringContaining("own site"),
  });
  expect(strangers).toEqual([]);
  expect(await base.texts("stoves")).toEqual(["Stoves"]);
});

test("a refresh removes what is no longer listed, and keeps what merely failed", async () => {
  pages = {
    "/map.xml": sitemap(["/1", "/2", "/3"]),
    "/1": html("Lanterns"),
    "/2": html("Stoves"),
    "/3": html("Ropes"),
  };
  const base = baseOn(server);
  await base.put("site:own.txt", "Compasses");
  await fetchSource(base, "/map.xml");
  const remaining = async () => (await base.texts("lanterns stoves ropes compasses")).sort();

  Object.assign(pages, {
    "/map.xml": index(["/a.xml", "/broken.xml"]),
    "/a.xml": sitemap(["/1", "/2"]),
    "/2": { status: 503 },
  });
  expect((await fetchSource(base, "/map.xml")).pages.removed).toBe(0);
  pages["/map.xml"] = index(["/a.xml"]);
  expect((await fetchSource(base, "/map.xml")).pages).toEqual({ found: 2, read: 1, failed: 1, removed: 1 });
  expect(await remaining()).toEqual(["Compasses", "Lanterns", "Stoves"]);

  pages = {};
  expect((await fetchSource(base, "/map.xml")).status).toBe("failed");
  expect(await remaining()).toHaveLength(3);
  expect((await base.get("/sources")).sources).toMatchObject([{ id: "site" }]);
  await base.call("DELETE", "/sources/site");
  expect(await remaining()).toEqual(["Compasses"]);
});

test("a page that stands in for a sitemap removes nothing, unless it is made the source", async () => {
  const moved = { status: 302, location: "/down" };
  pages = { "/map": sitemap(["/1"]), "/1": html("Lanterns"), "/down": html("Back soon"), "/map.xml": moved };
  const base = baseOn(server);
  await fetchSource(base, "/map");
  pages["/map"] = pages["/down"];
  for (const path of ["/map", "/map", "/map.xml"]) {
    expect((await fetchSource(base, path)).failures).toMatchObject([{ code: "unknown_type" }]);
    expect(await base.texts("lanterns")).toEqual(["Lanterns"]);
  }
  expect((await fetchSource(base, "/down")).pages).toMatchObject({ read: 1, removed: 1 });
});

test("a sitemap is cut at the limit of pages, and progress shows meanwhile", async () => {
  const held = Promise.withResolvers();
  const paths = Array.from({ length: 1_005 }, (_, at) => `/${at}`);
  pages = {
    "/map.xml": sitemap(paths),
    "/0": html("Lanterns"),
    "/4": () => held.promise,
    "/next": html("Ropes"),
  };
  const base = baseOn(server);
  await start(base, "/map.xml");
  await expect.poll(() => requested).toContain("/4");
  expect(await base.get("/sources/site")).toMatchObject({
    status: "fetching",
    pages: { found: 1_000, read: 1, failed: 3 },
    stopped: expect.stringContaining("1,000 pages"),
  });

  // What is under way when its base goes must not come back.
  await base.call("DELETE");
  await start(base, "/next");
  held.resolve(html("Stoves"));
  await ended(base);
  expect((await base.get("/documents")).documents.map(({ id }) => id)).toEqual([`site:${site.url}/next`]);
});

test("a fetch goes on after a crash", async () => {
  pages = { "/map.xml": sitemap(["/1", "/2"]), "/1": html("Lanterns"), "/2": () => new Promise(() => {}) };
  const base = baseOn(server);
  await start(base, "/map.xml");
  await expect.poll(() => requested).toContain("/2");
  await server.kill();
  pages["/2"] = html("Stoves");
  await server.restart();
  expect((await ended(base)).pages).toMatchObject({ found: 2, read: 2, failed: 0 });
});
