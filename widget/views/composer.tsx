import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { State } from "../session/state.ts";
import type { Props } from "./context.ts";
import { once } from "./hooks.ts";
import { IconButton } from "./icon.tsx";
import * as icons from "./icons.ts";
import { inputHints } from "./input-hints.ts";

/** Safari ends a composition before the Enter that confirms it, which then has only this code to show. */
const COMPOSITION_KEY_CODE = 229;

export function Composer({ context, state, placeholder }: Props & { state: State; placeholder: string }) {
  const { words, actions, store, shell, view } = context;
  const box = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useState("");
  const field = state.messages.at(-1)?.input;
  // A tool that has been called cannot be taken back.
  const canStop =
    state.presence.busy && state.presence.progress === undefined && state.link === "online" && !draft.trim();

  function write(text: string) {
    if (box.current) box.current.value = text;
    setDraft(text);
  }

  // A draft is for one visitor's eyes.
  useLayoutEffect(() => write(""), [state.epoch]);

  // The composer goes when the conversation ends, and must not take the focus with it.
  useLayoutEffect(
    () => () => {
      if (shell.root.activeElement?.closest(".composer")) setTimeout(context.keepFocus);
    },
    [],
  );

  function submit() {
    const text = box.current?.value.trim();
    if (!text) return;
    // By code point, as the server counts.
    if (Array.from(text).length > state.messageLength) return store.set({ problem: "message_too_long" });
    actions.say(text);
    write("");
  }

  function submitOnEnter(event: KeyboardEvent) {
    if (
      event.key !== "Enter" ||
      event.shiftKey ||
      event.isComposing ||
      event.keyCode === COMPOSITION_KEY_CODE
    )
      return;
    event.preventDefault();
    submit();
  }

  return (
    <div class="composer" part="composer">
      {/* An unseen copy of the draft gives the box its height. */}
      <div class="draft" data-draft={draft}>
        <textarea
          ref={box}
          rows={1}
          dir={draft ? "auto" : undefined}
          aria-label={words.message}
          placeholder={field?.label ?? placeholder}
          enterkeyhint="send"
          {...inputHints(field)}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onKeyDown={submitOnEnter}
        />
      </div>
      {field?.format === "date" && (
        <input type="date" aria-label={words.date} onChange={(event) => write(event.currentTarget.value)} />
      )}
      {state.offersVoice && !view.get().voice && (
        <IconButton
          icon={icons.mic}
          part="talk"
          label={words.voice}
          onClick={() => view.set({ voice: true })}
        />
      )}
      <IconButton
        icon={canStop ? icons.stop : icons.send}
        kind={canStop ? "send stop" : "send"}
        part="send"
        label={canStop ? words.stop : words.send}
        aria-disabled={!canStop && !draft.trim()}
        // Leaves the focus, and with it a phone's keyboard, in the box.
        onMouseDown={(event) => event.preventDefault()}
        onClick={canStop ? once(actions.stop) : submit}
      />
    </div>
  );
}
