import type { ServerFrame } from "../../shared/protocol.ts";
import { NoteFilter } from "../engine/agent/notes.ts";

export type Delta = Extract<ServerFrame, { type: "delta" }>;

/** Quicker than the eye, and far fewer frames than tokens. */
const FRAME_MS = 25;

/** A reply that is being written. Its first word goes out at once, and later ones are joined into frames. */
export class PartialReply {
  readonly id: string;
  readonly #abort = new AbortController();
  readonly #send: (delta: Delta) => void;
  #notes = new NoteFilter();
  #sent = "";
  #unsent = "";
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(id: string, send: (delta: Delta) => void) {
    this.id = id;
    this.#send = send;
  }

  get signal(): AbortSignal {
    return this.#abort.signal;
  }

  /** What the visitor has seen. */
  get text(): string {
    return this.#sent;
  }

  add(piece: string): void {
    const text = this.#notes.push(piece);
    if (this.signal.aborted || text === "") return;
    this.#unsent += text;
    if (this.#sent !== "") this.#timer ??= setTimeout(() => this.#flush(), FRAME_MS);
    else if ((this.#unsent = this.#unsent.trimStart()) !== "") this.#flush();
  }

  restart(): void {
    const wasShown = this.#sent !== "";
    this.finish();
    this.#notes = new NoteFilter();
    this.#sent = "";
    if (wasShown) this.#flush();
  }

  /** Sends no more, since the finished message holds the whole text. */
  finish(): void {
    if (this.#timer !== undefined) clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#unsent = "";
  }

  cancel(): void {
    this.finish();
    this.#abort.abort();
  }

  #flush(): void {
    this.#send({ type: "delta", id: this.id, from: this.#sent.length, text: this.#unsent });
    this.#sent += this.#unsent;
    this.#unsent = "";
    this.#timer = undefined;
  }
}
