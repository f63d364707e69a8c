import { chromium, type LaunchOptions } from "playwright-core";
import { findOrInstallChromium } from "./chromium.ts";
import { listen } from "./listen.ts";

/** Keeps Chromium from calling its maker. */
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function launchBrowser({ args = [], ...options }: LaunchOptions = {}) {
  return chromium.launch({ executablePath: findOrInstallChromium(), args: [...QUIET, ...args], ...options });
}

type Page = string | { body: string | Uint8Array; headers?: Record<string, string> };

/**
 * A site on a loopback origin of its own: one HTML page for every path, or pages by path.
 * The record is read on each request, so a test can add pages as it goes.
 */
export async function serveSite(pages: string | Record<string, Page>, headers: Record<string, string> = {}) {
  const { url, close } = await listen((request, response) => {
    const page = typeof pages === "string" ? pages : pages[request.url.split("?")[0]];
    if (page === undefined) return void response.writeHead(404).end();
    response.setHeaders(new Headers({ "content-type": "text/html; charset=utf-8" }));
    response.setHeaders(new Headers(headers));
    response.setHeaders(new Headers(page.headers));
    response.end(page.body ?? page);
  });
  return { url, stop: close };
}
