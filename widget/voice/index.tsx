import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Words } from "../locales/en.ts";
import type { Props } from "../views/context.ts";
import { useStore } from "../views/hooks.ts";
import { Icon, IconButton } from "../views/icon.tsx";
import * as icons from "../views/icons.ts";
import { type Problem, startCall } from "./call.ts";
import { Keypad } from "./keypad.tsx";
import type { VoiceWords } from "./locales/en.ts";
import { voiceWords } from "./locales/index.ts";

export { borrow } from "../borrowed.ts";
export { default as css } from "../styles/voice.css";

const PROBLEMS: Record<Problem, keyof (VoiceWords & Words)> = {
  denied: "denied",
  noMicrophone: "noMicrophone",
  unsupported: "unsupported",
  unavailable: "noVoice",
  failed: "noVoice",
  no_words: "noWords",
  too_long: "spokeTooLong",
  rate_limited: "tooFast",
  unspoken: "unspoken",
};

export function View({ context }: Props) {
  const [attempt, setAttempt] = useState(0);
  return <Bar key={attempt} context={context} retry={() => setAttempt(attempt + 1)} />;
}

/** The call lasts as long as this is drawn. */
function Bar({ context, retry }: Props & { retry: () => void }) {
  const { shell, view, lang, keepFocus } = context;
  const words = { ...context.words, ...voiceWords(lang) };
  const bar = useRef<HTMLDivElement>(null);
  const leave = () => view.set({ voice: false });
  const call = useMemo(() => startCall(context, leave), []);
  const { phase, caption, problem, hasFailed, isMuted, keypad, digits } = useStore(call.store);

  useLayoutEffect(() => {
    const element = bar.current;
    call.onLevel = (level) => element?.style.setProperty("--level", level.toFixed(2));
    // The button that was pressed has gone.
    if (!shell.root.activeElement) element?.focus({ preventScroll: true });
    // A page that removes or hides the chat must not leave the microphone on.
    const sight = new ResizeObserver(() => element?.offsetWidth || leave());
    if (element) sight.observe(element);
    return () => {
      sight.disconnect();
      call.end();
      if (element?.matches(":focus-within")) setTimeout(() => shell.root.activeElement ?? keepFocus());
    };
  }, []);

  return (
    <div
      ref={bar}
      class={`voice ${hasFailed ? "failed" : phase}`}
      part="voice"
      role="group"
      aria-label={words.voice}
      tabIndex={-1}
    >
      <div class="strip">
        <div class="orb">
          <Icon
            icon={
              hasFailed || phase === "muted" ? icons.muted : phase === "speaking" ? icons.sound : icons.mic
            }
          />
        </div>
        <div class="said">
          {!hasFailed && <p class="phase">{words[phase]}</p>}
          {/* Only problems are announced: the microphone would hear the screen reader. */}
          <p class="problem" role="alert">
            {problem && words[PROBLEMS[problem]]}
          </p>
        </div>
        {phase === "speaking" && !hasFailed && (
          <IconButton icon={icons.stop} kind="stop" label={words.interrupt} onClick={call.interrupt} />
        )}
        {hasFailed ? (
          <IconButton icon={icons.retry} label={words.retry} onClick={retry} />
        ) : (
          <IconButton
            icon={icons.muted}
            label={words.mute}
            aria-pressed={Boolean(isMuted)}
            onClick={call.toggleMute}
          />
        )}
        <IconButton icon={icons.close} label={words.hangUp} onClick={leave} />
      </div>
      {!hasFailed && (
        <p class="caption" part="caption" dir="auto">
          {caption}
        </p>
      )}
      {keypad && <Keypad words={words} keypad={keypad} digits={digits} press={call.press} />}
    </div>
  );
}
