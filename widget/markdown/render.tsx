import type { MarkedToken, Token, Tokens } from "marked";
import type { ComponentChild } from "preact";
import { EXTERNAL, linkUrl, mediaUrl } from "../urls.ts";

export interface RenderOptions {
  origin: string;
  /** The only images that may load. */
  images?: string[];
  /** The text is still arriving, so nothing in it takes a click or the focus. */
  unfinished?: boolean;
}

/** The named references that turn up in chat; the whole table is larger than the widget. */
const ENTITIES: Record<string, string> = {
  "&amp;": "&",
  "&lt;": "<",
  "&gt;": ">",
  "&quot;": '"',
  "&apos;": "'",
  "&nbsp;": "\u00a0",
  "&mdash;": "—",
  "&ndash;": "–",
};

const decode = (text: string) => text.replace(/&\w+;/g, (entity) => ENTITIES[entity] ?? entity);

/** Tokens become nodes and never HTML, so nothing in a message can run. */
export function renderTokens(tokens: Token[], options: RenderOptions): ComponentChild[] {
  const children = (parent: { tokens: Token[] }) => renderTokens(parent.tokens, options);
  const tabIndex = options.unfinished ? undefined : 0;

  function row(cells: Tokens.TableCell[], Cell: "th" | "td") {
    return (
      <tr>
        {cells.map((cell) => (
          <Cell class={cell.align ?? undefined}>{children(cell)}</Cell>
        ))}
      </tr>
    );
  }

  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "text":
        return token.tokens ? renderTokens(token.tokens, options) : decode(token.text);
      case "escape":
        return token.text;
      case "paragraph":
        return <p>{children(token)}</p>;
      case "heading":
        // One level, under the chat's own title, so that a reply cannot disorder the page's outline.
        return <h3>{children(token)}</h3>;
      case "strong":
      case "em":
      case "del":
      case "blockquote":
        return <token.type>{children(token)}</token.type>;
      case "codespan":
        return <code>{token.text}</code>;
      case "code":
        return (
          <pre dir="ltr" tabIndex={tabIndex}>
            <code>{token.text}</code>
          </pre>
        );
      case "br":
      case "html":
        return <br />;
      case "hr":
        return <hr />;
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "list": {
        const items = token.items.map((item) => <li>{children(item)}</li>);
        return token.ordered ? <ol start={Number(token.start)}>{items}</ol> : <ul>{items}</ul>;
      }
      case "table":
        return (
          <table tabIndex={tabIndex}>
            <thead>{row(token.header, "th")}</thead>
            <tbody>{token.rows.map((cells) => row(cells, "td"))}</tbody>
          </table>
        );
      case "link": {
        const href = linkUrl(decode(token.href), options.origin);
        if (!href || token.raw === `<${token.href.slice("mailto:".length)}>`) return children(token);
        return (
          <a href={options.unfinished ? undefined : href} {...EXTERNAL}>
            {children(token)}
          </a>
        );
      }
      case "image": {
        const src = options.images?.includes(token.href) && mediaUrl(token.href, options.origin);
        return src ? (
          <img src={src} alt={token.text} loading="lazy" referrerpolicy="no-referrer" />
        ) : (
          token.text
        );
      }
      default:
        return null;
    }
  });
}
