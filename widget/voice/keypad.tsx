import type { Listening } from "../../shared/protocol.ts";
import type { Words } from "../locales/en.ts";
import { IconButton } from "../views/icon.tsx";
import * as icons from "../views/icons.ts";
import type { VoiceWords } from "./locales/en.ts";

const KEYS = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "*", "0", "#"];

interface KeypadProps {
  words: Words & VoiceWords;
  keypad: NonNullable<Listening["keypad"]>;
  digits: string;
  press: (key: string) => void;
}

export function Keypad({ words, keypad, digits, press }: KeypadProps) {
  function pressTyped(event: KeyboardEvent) {
    if (!KEYS.includes(event.key) && event.key !== "Backspace") return;
    event.preventDefault();
    press(event.key);
  }

  return (
    // Telephones have the same layout in every script.
    <div class="keypad" part="keypad" role="group" dir="ltr" aria-label={words.keypad} onKeyDown={pressTyped}>
      <div class="dialled">
        <IconButton
          icon={icons.erase}
          label={words.erase}
          aria-disabled={!digits}
          onClick={() => press("Backspace")}
        />
        <output>
          {digits}
          <span aria-hidden="true">{"·".repeat(Math.max(0, (keypad.digits ?? 0) - digits.length))}</span>
        </output>
        <IconButton
          icon={icons.check}
          label={words.submit}
          aria-disabled={!digits}
          onClick={() => press("Enter")}
        />
      </div>
      <div class="keys">
        {KEYS.map((key) => (
          <button
            type="button"
            class={key === keypad.finishOn ? "finish" : undefined}
            onClick={() => press(key)}
          >
            {key}
          </button>
        ))}
      </div>
    </div>
  );
}
