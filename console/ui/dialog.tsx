import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../shared/errors.ts";
import { createStore, useStore } from "../lib/store.ts";
import { Button, classes, IconButton } from "./button.tsx";
import { Notice } from "./display.tsx";

interface DialogProps {
  title: string;
  onClose: () => void;
  wide?: boolean;
  /** The main button. The dialog closes once `run` is done, and shows what it throws. */
  action?: { label: string; run: () => unknown; danger?: boolean; disabled?: boolean };
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is rendered. */
export function Dialog({ title, onClose, wide, action, children }: DialogProps) {
  const id = useId();
  const ref = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});

  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing, unlike removal, gives the focus back.
    return () => dialog?.close();
  }, []);

  async function submit() {
    setState({ busy: true });
    try {
      await action?.run();
      onClose();
    } catch (error) {
      setState({ error: messageOf(error) });
    }
  }

  return (
    <dialog
      ref={ref}
      class={classes("dialog", wide && "wide")}
      aria-labelledby={id}
      // A file picker inside it sends this event too.
      onCancel={(event) => event.target === ref.current && onClose()}
    >
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (action) void submit();
        }}
      >
        <div class="row">
          <h2 id={id} class="grow">
            {title}
          </h2>
          <IconButton icon={X} label="Close" onClick={onClose} />
        </div>
        {children}
        {state.error && <Notice tone="danger">{state.error}</Notice>}
        {action && (
          <footer class="row">
            <Button onClick={onClose}>Cancel</Button>
            <Button
              type="submit"
              variant={action.danger ? "danger" : "primary"}
              busy={state.busy}
              disabled={action.disabled}
            >
              {action.label}
            </Button>
          </footer>
        )}
      </form>
    </dialog>
  );
}

interface Question {
  title: string;
  text: string;
  /** The words on the button that agrees. */
  action: string;
  danger?: boolean;
}

const asked = createStore<(Question & { answer: (agreed: boolean) => void }) | undefined>(undefined);

export function confirmAction(question: Question): Promise<boolean> {
  return new Promise<boolean>((answer) => asked.set({ ...question, answer })).finally(() =>
    asked.set(undefined),
  );
}

export function Confirmations() {
  const question = useStore(asked);
  if (!question) return null;
  const { title, text, action, danger, answer } = question;
  return (
    <Dialog
      title={title}
      onClose={() => answer(false)}
      action={{ label: action, danger, run: () => answer(true) }}
    >
      <p>{text}</p>
    </Dialog>
  );
}
