import { SendHorizontal } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import * as v from "valibot";
import { messageOf } from "../../shared/errors.ts";
import { kept } from "../lib/storage.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/display.tsx";
import { toast } from "../ui/toast.tsx";

/** The id changes with the text. So sending the same text again is one reply, even if the first try got through. */
const DraftSchema = v.object({ id: v.string(), text: v.string() });
export type Reply = v.InferOutput<typeof DraftSchema>;

const draftOf = (text: string): Reply => ({ id: crypto.getRandomValues(new Uint32Array(4)).join("-"), text });

interface ComposerProps {
  conversation: string;
  autofocus: boolean;
  send: (reply: Reply) => Promise<void>;
  /** More buttons. */
  children: ComponentChildren;
}

/** What is typed lasts through a reload, a look at another conversation and a lost claim. */
export function Composer({ conversation, autofocus, send, children }: ComposerProps) {
  const stored = useMemo(() => kept(`reply.${conversation}`, DraftSchema, sessionStorage), [conversation]);
  const [draft, setDraft] = useState(() => stored.read() ?? draftOf(""));
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  const box = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (autofocus) box.current?.focus();
  }, []);

  function write(text: string) {
    const next = draftOf(text);
    setDraft(next);
    if (text === "") stored.clear();
    else stored.write(next);
  }

  async function submit() {
    if (state.busy || draft.text.trim() === "") return;
    setState({ busy: true });
    box.current?.focus();
    try {
      await send(draft);
      // Whatever was typed meanwhile stays.
      const typed = stored.read()?.text ?? "";
      write(typed.startsWith(draft.text) ? typed.slice(draft.text.length) : typed);
      setState({});
    } catch (error) {
      if (box.current) setState({ error: messageOf(error) });
      else toast(`A reply was not sent. ${messageOf(error)}`, { tone: "danger" });
    }
  }

  function onKeyDown(event: KeyboardEvent) {
    const isTouch = matchMedia("(pointer: coarse)").matches;
    // Safari ends a composition before its Enter arrives, which then has the key code 229.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229 || isTouch)
      return;
    event.preventDefault();
    void submit();
  }

  return (
    <>
      {state.error && <Notice tone="danger">Not sent. {state.error}</Notice>}
      <textarea
        ref={box}
        aria-label="Reply"
        placeholder="Write to the visitor"
        dir="auto"
        rows={2}
        value={draft.text}
        onInput={(event) => write(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="row wrap">
        {children}
        <span class="grow" />
        <Button
          variant="primary"
          icon={SendHorizontal}
          busy={state.busy}
          disabled={draft.text.trim() === ""}
          onClick={() => void submit()}
        >
          Send
        </Button>
      </div>
    </>
  );
}
