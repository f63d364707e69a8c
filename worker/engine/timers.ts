import { ifEdge, take } from "./edges.ts";
import { timersAreStopped } from "./failure.ts";
import { handlerOf } from "./nodes/index.ts";
import { timeOutTransfer } from "./nodes/transfer.ts";
import { currentNode, doNext, type Run, type Scene, trace } from "./run.ts";
import type { State } from "./state.ts";
import { unfilled } from "./variables.ts";
import { spotOf, voiceAt } from "./voice/settings.ts";

const DEFAULT_SILENCE_REPLAYS = 3;
const DEFAULT_TRANSFER_SECONDS = 300;
/** A browser that never reports the end of playback delays a timer by this much at most. */
const LONGEST_HOLD_MS = 300_000;

function silenceOf(scene: Scene) {
  const node = currentNode(scene);
  const silence = "silence" in node ? node.silence : undefined;
  const seconds = initialSilenceOf(scene) ?? silence?.seconds;
  return seconds === undefined ? undefined : { seconds, max: silence?.max ?? DEFAULT_SILENCE_REPLAYS };
}

/** In seconds. It applies where the visitor is expected to speak, so not while they wait for a person. */
function initialSilenceOf(scene: Scene): number | undefined {
  const { program, state } = scene;
  if (!state.voice || !handlerOf(currentNode(scene)).onMessage) return undefined;
  const { initialSilenceMs } = voiceAt(program, spotOf(state));
  return initialSilenceMs && initialSilenceMs / 1000;
}

/** The timeout edge that is due first. */
function timeoutOf(scene: Scene) {
  const [edge] = currentNode(scene)
    .exits.filter(({ trigger, requires }) => trigger === "timeout" && unfilled(scene, requires).length === 0)
    .sort((a, b) => (a.seconds ?? Infinity) - (b.seconds ?? Infinity));
  const seconds = edge?.seconds ?? (scene.state.status === "human" ? DEFAULT_TRANSFER_SECONDS : undefined);
  return seconds === undefined ? undefined : { edge, seconds };
}

/** A replay after silence starts the silence anew, and leaves the timeout running. */
export function armTimers(run: Run): void {
  const { state, now } = run;
  if (timersAreStopped(run)) return void (state.timers = {});
  const silence = silenceOf(run);
  const timeout = timeoutOf(run);
  const { timers, voice } = state;
  const isPlaying = voice !== undefined && voice.unplayed.length > 0;
  const dueIn = (seconds: number, isHeld?: boolean) => now + seconds * 1000 + (isHeld ? LONGEST_HOLD_MS : 0);
  if (silence && state.visit.silences <= silence.max) {
    timers.silence = dueIn(silence.seconds, isPlaying || voice?.talking);
  }
  if (!timeout || timers.timeout !== undefined) return;
  timers.timeout = dueIn(timeout.seconds, isPlaying);
  if (isPlaying) timers.timeoutIsHeld = true;
}

/** For when playback or the visitor's speech has begun or ended. A timeout that is already running goes on. */
export function restartTimers(run: Run): void {
  const { state } = run;
  if (!state.waiting || state.operator !== undefined) return;
  const { timeout, timeoutIsHeld } = state.timers;
  state.timers = { timeout: timeoutIsHeld ? undefined : timeout };
  armTimers(run);
  if (timeout === undefined) state.timers = { silence: state.timers.silence };
}

/** When the engine next needs a `tick`. */
export function nextWake({ timers, waiting }: State): number | undefined {
  if (timers.hooks !== undefined || !waiting) return timers.hooks;
  const due = Math.min(timers.timeout ?? Infinity, timers.silence ?? Infinity);
  return due === Infinity ? undefined : due;
}

/** Fires the timer that is due first. */
export function fireTimer(run: Run): void {
  const { state } = run;
  state.turn = { entered: state.turn.entered, iterations: 0, held: [], answered: true };
  if (nextWake(state) === state.timers.timeout) timeOut(run);
  else fallSilent(run);
}

function timeOut(run: Run): void {
  const timeout = timeoutOf(run);
  delete run.state.timers.timeout;
  if (!timeout) return;
  trace(run, { type: "timer", timer: "timeout", seconds: timeout.seconds });
  if (timeout.edge) take(run, timeout.edge);
  else timeOutTransfer(run);
}

function fallSilent(run: Run): void {
  const { state } = run;
  const node = currentNode(run);
  const silence = silenceOf(run);
  delete state.timers.silence;
  if (!silence) return;
  state.visit.silences++;
  trace(run, { type: "timer", timer: "silence", seconds: silence.seconds });

  const edge = ifEdge(run);
  if (edge) return take(run, edge);
  state.waiting = false;
  if (state.visit.silences > silence.max) doNext(run, { do: "wait" });
  else handlerOf(node).onSilence?.(run, node);
}
