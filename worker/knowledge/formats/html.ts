import { DomUtils, ElementType } from "htmlparser2";
import { type HtmlElement, type HtmlNode, isElement, parseTree } from "./html-tree.ts";
import { oneLine, Outline, type Reading, shiftMark } from "./outline.ts";

const names = (list: string) => new Set(list.split(" "));
const UNREAD = names("title script style noscript template svg canvas iframe select textarea nav dialog");
/** An old price or term would read as one that holds. */
const STRUCK_OUT = names("del s strike");
const UNREAD_ROLES = names("navigation banner contentinfo search dialog");
const PARAGRAPHS = names(
  "p div section article main header footer aside blockquote figure address form hr ul ol dl table",
);
const LINES = names("br li dd tr caption figcaption");
/** In a list of questions, `summary` and `dt` are the headings. They rank below `h6`. */
const QUESTION_LEVEL = 7;

export function readHtml(markup: string): Reading {
  const tree = parseTree(markup);
  const find = (test: (element: HtmlElement) => boolean) => DomUtils.findOne(test, tree);
  const main = find(({ name, attribs }) => name === "main" || attribs.role === "main");
  const writer = new Writer();
  writer.walk(main ? [main] : tree);
  const sections = writer.finish();
  const title = find(
    ({ name, parent }) => name === "title" && !(parent && isElement(parent) && parent.name === "svg"),
  );
  return { title: writer.firstTitle ?? (title ? oneLine(DomUtils.textContent(title)) : undefined), sections };
}

function isUnread({ name, attribs, parent }: HtmlElement): boolean {
  if (UNREAD.has(name) || STRUCK_OUT.has(name) || UNREAD_ROLES.has(attribs.role ?? "")) return true;
  // The site's footer is on every page, unlike that of an article or a quotation.
  if (name === "footer")
    return !(parent && isElement(parent) && /^(article|blockquote|section)$/.test(parent.name));
  return false;
}

/** An element's words on one line. */
function inline(element: HtmlElement): string {
  const writer = new Writer();
  writer.walk(element.children);
  return oneLine(
    writer
      .finish()
      .flatMap(({ headings, text }) => [...headings.slice(-1), text])
      .join(" "),
  );
}

class Writer {
  firstTitle: string | undefined;
  readonly #outline = new Outline();
  #line = "";
  #bullet = "";
  #separator = "\n\n";
  #lists = 0;

  walk(nodes: HtmlNode[]): void {
    for (const node of nodes) {
      if (node.type === ElementType.Text) this.#line += node.data;
      else if (isElement(node) && !isUnread(node)) this.#element(node);
    }
  }

  finish() {
    this.#break();
    return this.#outline.finish();
  }

  #element(element: HtmlElement): void {
    const { name, attribs, children } = element;
    if (/^(h[1-6]|summary|dt)$/.test(name)) return this.#heading(element);
    if (name === "a") return this.#link(element);
    if (name === "img")
      return void (this.#line += withAddress(attribs.alt ?? "", attribs.alt && attribs.src));
    if (name === "pre") return this.#block(DomUtils.textContent(element).trimEnd());
    if (name === "ul" || name === "ol") return this.#list(element);
    if (name === "table" && !isLayout(element)) return this.#block(tableText(element));
    if (/^su[bp]$/.test(name))
      this.#line += shiftMark(this.#line, DomUtils.textContent(element), name === "sup");
    const separator = PARAGRAPHS.has(name) && this.#lists === 0 ? "\n\n" : "\n";
    const breaks = PARAGRAPHS.has(name) || LINES.has(name) || name === "td" || name === "th";
    if (breaks) this.#break(separator);
    this.walk(children);
    if (breaks) this.#break(separator);
    if (name === "details" || name === "dl") {
      this.#break();
      this.#outline.close(QUESTION_LEVEL);
    }
  }

  #heading(element: HtmlElement): void {
    this.#break();
    const text = inline(element);
    if (element.name === "h1" && text) this.firstTitle ??= text;
    this.#outline.heading(Number(element.name.slice(1)) || QUESTION_LEVEL, text);
  }

  #link(element: HtmlElement): void {
    const { href = "" } = element.attribs;
    const label = DomUtils.textContent(element).trim();
    // The "#" or "¶" that links a heading to itself.
    if (href.startsWith("#") && !/[\p{L}\p{N}]/u.test(label)) return;
    this.walk(element.children);
    if (label && !href.includes(label)) this.#line += withAddress("", href);
  }

  #list({ name, attribs, children }: HtmlElement): void {
    let number = Number(attribs.start) || 1;
    this.#break("\n");
    this.#lists++;
    for (const child of children) {
      if (isElement(child) && child.name === "li") this.#bullet = name === "ol" ? `${number++}. ` : "• ";
      this.walk([child]);
      this.#bullet = "";
    }
    this.#break(--this.#lists === 0 ? "\n\n" : "\n");
  }

  #block(text: string): void {
    this.#break();
    this.#outline.write(text, "\n\n");
  }

  #break(separator = "\n\n"): void {
    const line = oneLine(this.#line);
    this.#line = "";
    if (line) {
      this.#outline.write(this.#bullet + line, this.#separator);
      this.#bullet = "";
    }
    if (line || separator === "\n\n") this.#separator = separator;
  }
}

/** A passage is plain text, so an address that a reader could follow is spelled out. */
function withAddress(label: string, address: string | undefined): string {
  return address && /^https?:\/\//i.test(address) ? `${label} (${address})` : label;
}

function isLayout({ children }: HtmlElement): boolean {
  return DomUtils.existsOne(({ name }) => /^(table|h[1-6])$/.test(name), children);
}

/** Each row names its columns, so that it makes sense in a chunk of its own. */
function tableText({ children }: HtmlElement): string {
  const rows = DomUtils.getElementsByTagName("tr", children).map((row) => row.children.filter(isElement));
  const [first = []] = rows;
  // Merged cells shift a row, and a value under the wrong name is worse than under none.
  const isGrid = rows.length > 1 && rows.every((cells) => cells.length === first.length);
  const columns = isGrid && first.every(({ name }) => name === "th") ? first.map(inline) : [];
  const lines = rows.slice(columns.length > 0 ? 1 : 0).map((cells) =>
    cells
      .map(inline)
      .flatMap((text, at) => (text ? (columns[at] ? `${columns[at]}: ${text}` : text) : []))
      .join("; "),
  );
  const captions = DomUtils.getElementsByTagName("caption", children).map(inline);
  return [...captions, ...lines].filter(Boolean).join("\n");
}
