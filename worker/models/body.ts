import { messageOf } from "../../shared/errors.ts";
import { ModelError } from "./failure.ts";

/** Less than the time between two frames to the visitor, so it doesn't show. */
const GATHER_MS = 20;
/** The least that workerd offers to a read. A piece this large means that more is waiting. */
const FULL_READ_BYTES = 4096;

/**
 * Reads a response's body.
 *
 * workerd gives one HTTP chunk to a read, and a read costs far more than parsing what it brings. So once
 * the first word is out, the body is drained natively through one branch of a tee, and the other branch is
 * read at intervals, each read getting all that has arrived.
 */
export class BodyReader {
  readonly #body: ReadableStream<Uint8Array>;
  #reader: ReadableStreamDefaultReader<Uint8Array>;
  #state: "direct" | "gathering" | "ended" = "direct";
  #lastBytes = 0;
  #wake: (() => void) | undefined;

  constructor(body: ReadableStream<Uint8Array>) {
    this.#body = body;
    this.#reader = body.getReader();
  }

  /** The next piece, or nothing at the end. `isUrgent` asks for it the moment that it arrives. */
  async read(isUrgent: boolean): Promise<Uint8Array | undefined> {
    if (!isUrgent && this.#lastBytes < FULL_READ_BYTES) {
      // Outside workerd a read is cheap, and there is no native stream to drain through.
      if (this.#state === "direct" && typeof IdentityTransformStream === "function") await this.#gather();
      if (this.#state === "gathering") await this.#pause(GATHER_MS);
    }
    try {
      const { value } = await this.#reader.read();
      this.#lastBytes = value?.length ?? 0;
      return value;
    } catch (error) {
      throw new ModelError("cut_off", `The connection broke during the reply: ${messageOf(error)}`);
    }
  }

  /** Ends a pending read. The request's signal is what closes the connection. */
  cancel(): void {
    // It rejects only if the body has failed, which `read` reports.
    this.#reader.cancel().catch(() => {});
    this.#end();
  }

  async #gather(): Promise<void> {
    // The drain would otherwise take the thread before the first word's frame has left.
    await this.#pause(0);
    if (this.#state === "ended") return;
    this.#state = "gathering";
    this.#reader.releaseLock();
    const [drained, gathered] = this.#body.tee();
    this.#reader = gathered.getReader();
    const end = () => this.#end();
    // Without the pipe, `arrayBuffer` would hold both branches until its own buffer was full.
    new Response(drained.pipeThrough(new IdentityTransformStream())).arrayBuffer().then(end, end);
  }

  #pause(ms: number): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ms);
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  #end(): void {
    this.#state = "ended";
    this.#wake?.();
  }
}
