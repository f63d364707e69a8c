import { createParser } from "eventsource-parser";
import type { BodyReader } from "./body.ts";
import { ModelError, providerError } from "./failure.ts";
import { isJson, jsonOrText } from "./json.ts";

/** The Responses API repeats the prompt, the functions and the reply in one event. */
const EVENT_CHARACTERS = 4_000_000;
/** A reply at its size limit, sent a token to an event, stays under this. */
const STREAM_BYTES = 32_000_000;

export interface EventSink {
  event(data: string): void;
  /** Every event of one network read has been given. */
  read(): void;
  /** Whether the visitor has yet to see a word. */
  isWaiting(): boolean;
}

/** Reads server-sent events. The SDK's own iterator hides `[DONE]`, and so a stream that was cut off. */
export async function readEvents(reader: BodyReader, sink: EventSink): Promise<void> {
  const decoder = new TextDecoder();
  /** The body, until it proves to be a stream. */
  let plainBody: string | undefined = "";
  let bytes = 0;
  const parser = createParser({
    maxBufferSize: EVENT_CHARACTERS,
    onEvent({ event, data }) {
      plainBody = undefined;
      if (event === "error") throw providerError(jsonOrText(data));
      if (data && event !== "ping") sink.event(data);
    },
    onError(error) {
      if (error.type === "max-buffer-size-exceeded") throw tooLarge();
    },
  });

  for (;;) {
    const value = await reader.read(sink.isWaiting());
    if (!value) break;
    bytes += value.length;
    if (bytes > (plainBody === undefined ? STREAM_BYTES : EVENT_CHARACTERS)) throw tooLarge();
    const text = decoder.decode(value, { stream: true });
    if (plainBody !== undefined) plainBody += text;
    parser.feed(text);
    sink.read();
  }

  try {
    // Some servers leave out the blank line after their last event.
    parser.feed("\n\n");
  } catch (error) {
    // Half an event is a stream that was cut off, which the caller sees from the missing finish.
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (plainBody) readPlainBody(plainBody.trim(), sink);
}

function readPlainBody(body: string, sink: EventSink): void {
  if (body.startsWith("<")) {
    throw new ModelError("bad_reply", "The provider answered with a web page. Check its base URL.");
  }
  if (isJson(body)) sink.event(body);
}

function tooLarge(): ModelError {
  return new ModelError("reply_too_large", "The provider sent far more than any reply needs.");
}
