import type { ClientFrame, Listening, ServerFrame, UtteranceProblem } from "../../shared/protocol.ts";
import { newId } from "../session/outbox.ts";
import { createStore } from "../store.ts";
import type { Context } from "../views/context.ts";
import type { Ear, EarEvents, EarFailure } from "./ear.ts";
import { createKeys } from "./keys.ts";
import { openMicrophone } from "./microphone.ts";
import { createPlayer } from "./player.ts";
import { openRecognition } from "./recognition.ts";

export type Phase = "starting" | "listening" | "hearing" | "thinking" | "speaking" | "muted";
export type Problem = EarFailure | UtteranceProblem | "unspoken";

export interface CallState {
  phase: Phase;
  caption?: string;
  problem?: Problem;
  /** The problem has ended the call. */
  hasFailed?: boolean;
  isMuted?: boolean;
  keypad?: Listening["keypad"];
  digits: string;
}

/** One stretch of voice mode: it decides who has the floor, and keeps the server told. */
export function startCall({ shell, store: chat, wire, actions }: Context, onOver: () => void) {
  const store = createStore<CallState>({ phase: "starting", digits: "" });
  const audio = new AudioContext();
  const { epoch } = chat.get();
  let settings: Listening | undefined;
  let ear: Ear | undefined;
  let earIs: "asking" | "allowed" | "ready" = "asking";
  let visitorIs: "quiet" | "sounding" | "speaking" = "quiet";
  let words: string | undefined;
  let file: ArrayBuffer | undefined;
  /** It is reported once the microphone is ready, so that no silence is counted before. */
  let played: string | undefined;
  /** Frames that the server has yet to answer. */
  const awaited = { hushes: 0, transcripts: 0 };
  /** The newest message that has been written and not yet heard out. Its audio may still be in the making. */
  let unheard: string | undefined;
  let isOnline = false;
  /** The server has voice on for this socket. */
  let isLive = false;
  let hasStarted = false;
  let isOver = false;

  const player = createPlayer(audio, {
    onChange: () => queueMicrotask(update),
    onPlayed(message) {
      played = message;
      if (unheard === message) unheard = undefined;
    },
    onFailure: () => store.set({ problem: "unspoken" }),
  });

  const keys = createKeys({
    settings: () => settings,
    isAgentSpeaking: () => hasWordsLeft(),
    interrupt,
    onBusy: (isBusy) =>
      visitorIs === "speaking" || wire.send({ type: "voice", do: isBusy ? "talk" : "talked" }),
    onChange: (digits) => store.set({ digits }),
    send: actions.say,
  });

  const hasWordsLeft = () => unheard !== undefined || player.current() !== undefined;

  function hush(action: "interrupt" | "skip") {
    unheard = undefined;
    awaited.hushes++;
    wire.send({ type: "voice", do: action, ...player.clear() });
  }

  function interrupt() {
    if (isLive && (hasWordsLeft() || chat.get().presence.busy)) hush("interrupt");
  }

  function setVisitor(next: typeof visitorIs) {
    visitorIs = next;
    words = undefined;
    update();
  }

  function dropUtterance(problem?: Problem) {
    if (visitorIs === "speaking") wire.send({ type: "voice", do: "talked" });
    store.set({ problem });
    setVisitor("quiet");
  }

  const hearing: EarEvents = {
    onAllowed() {
      earIs = "allowed";
      void audio.resume();
      update();
    },
    onReady() {
      earIs = "ready";
      update();
    },
    onFailure: fail,
    // Playback only pauses until the sound proves to be speech, so a cough costs no reply.
    onSound: () => setVisitor("sounding"),
    onNoise: () => setVisitor("quiet"),
    onSpeech() {
      store.set({ problem: undefined });
      wire.send({ type: "voice", do: "talk" });
      interrupt();
      setVisitor("speaking");
    },
    onSamples: wire.send,
    onWords(text) {
      words = text;
      update();
    },
    onEnd(text) {
      // What has come meanwhile was not an answer to this.
      interrupt();
      if (text) actions.say(text, true);
      else awaited.transcripts++;
      wire.send({ type: "voice", do: "talked", id: text ? undefined : newId() });
      setVisitor("quiet");
    },
    onTooLong: () => dropUtterance("too_long"),
    onLevel: (level) => call.onLevel(level),
  };

  function listen(next: Listening) {
    const isOtherEar = !ear || !next.recognition !== !settings?.recognition;
    if (JSON.stringify(next.keypad) !== JSON.stringify(settings?.keypad)) keys.clear();
    settings = next;
    isLive = true;
    store.set({ keypad: next.keypad });
    if (!isOtherEar) return;
    ear?.destroy();
    earIs = "asking";
    ear = (next.recognition ? openRecognition : openMicrophone)(
      () => settings ?? next,
      hearing,
      audio,
      shell.origin,
    );
    dropUtterance();
  }

  function onReceived(frame: ServerFrame | ArrayBuffer) {
    if (frame instanceof ArrayBuffer) return void (file = frame);
    if (frame.type === "speech" && !awaited.hushes) player.add(frame, file);
    if (frame.type === "spoken" && !awaited.hushes) player.endMessage(frame.message);
    if (frame.type === "update" && isLive && !awaited.hushes) {
      unheard = frame.messages.findLast(({ role, stopped }) => role !== "visitor" && !stopped)?.id ?? unheard;
    }
    if (frame.type === "hushed") awaited.hushes--;
    if (frame.type === "listening") return frame.settings ? listen(frame.settings) : onOver();
    if (frame.type === "transcribed") {
      awaited.transcripts--;
      if (frame.problem) store.set({ problem: frame.problem });
    }
    if (frame.type === "error" && !isLive) fail(frame.code === "rate_limited" ? frame.code : "unavailable");
  }

  /** Typing, tapping and Stop end the agent's speech too. */
  function onSending({ type }: ClientFrame) {
    if (isLive && (type === "stop" || (type === "message" && hasWordsLeft()))) hush("skip");
    if (type !== "message") return;
    store.set({ problem: undefined });
    player.noteTurn();
  }

  function followLink(isUp: boolean) {
    isOnline = isUp;
    if (isUp) {
      wire.send({ type: "voice", do: "start", repeat: !hasStarted });
      hasStarted = true;
      return;
    }
    const isLost = visitorIs === "speaking" || awaited.transcripts > 0;
    Object.assign(awaited, { hushes: 0, transcripts: 0 });
    isLive = false;
    unheard = undefined;
    player.clear();
    dropUtterance(isLost ? "failed" : undefined);
  }

  function phaseOf(isSpeaking: boolean, isThinking: boolean): Phase {
    if (visitorIs === "speaking") return "hearing";
    if (isSpeaking && earIs !== "asking") return "speaking";
    if (!isLive || earIs !== "ready") return "starting";
    if (isThinking) return "thinking";
    return store.get().isMuted ? "muted" : "listening";
  }

  /** Brings the ear, the player and the view in line with the state. */
  function update() {
    if (isOver) return;
    const { link, presence, epoch: now } = chat.get();
    if (now !== epoch || (link === "idle" && hasStarted)) return onOver();
    if (isOnline !== (link === "online")) followLink(!isOnline);
    if (played && earIs === "ready") wire.send({ type: "voice", do: "played", message: played });

    const speech = player.current();
    const isClosed = presence.status === "closed";
    if (isClosed && !hasWordsLeft()) return onOver();
    if (earIs === "ready") played = undefined;
    const isThinking = presence.busy || awaited.transcripts > 0 || unheard !== undefined;
    const hasFloor = speech ? !speech.bargeIn : isThinking && !settings?.bargeIn;
    ear?.setOpen(isLive && !isClosed && !store.get().isMuted && (visitorIs !== "quiet" || !hasFloor));
    player.hold(earIs === "asking" || visitorIs !== "quiet");
    store.set({ phase: phaseOf(speech !== undefined, isThinking), caption: words ?? player.caption() });
    keys.flush();
  }

  function fail(problem: Problem) {
    end();
    store.set({ problem, hasFailed: true, keypad: undefined, caption: undefined });
  }

  const unwatch = [wire.watch({ onReceived, onSending }), chat.subscribe(() => queueMicrotask(update))];

  function end() {
    if (isOver) return;
    isOver = true;
    for (const stop of unwatch) stop();
    keys.clear();
    player.clear();
    ear?.destroy();
    wire.send({ type: "voice", do: "end" });
    void audio.close();
  }

  const call = {
    store,
    end,
    interrupt,
    press: keys.press,
    onLevel(_level: number) {},
    toggleMute: () => {
      store.set({ isMuted: !store.get().isMuted });
      dropUtterance();
    },
  };
  update();
  return call;
}
