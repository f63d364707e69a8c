import { useEffect, useMemo, useState } from "preact/hooks";
import { hasStatus } from "./api.ts";
import type { Loaded } from "./use-load.ts";

interface LiveOptions<T> {
  /** After such data it reads only when asked. */
  isFinal?: (data: T) => boolean;
  /** Each read is a billed request, so the pause grows while nothing changes, and a hidden tab reads nothing. */
  quickestMs?: number;
  slowestMs?: number;
}

export interface Live<T> extends Loaded<T> {
  /** Reads at once, and resolves when that read has ended, well or badly. */
  refresh: () => Promise<void>;
  /** The last read failed, so `data` is from an earlier one. */
  isStale: boolean;
}

const isSame = <T extends object>(a: T, b: T) =>
  (Object.keys({ ...a, ...b }) as (keyof T)[]).every(
    (key) => a[key] === b[key] || JSON.stringify(a[key]) === JSON.stringify(b[key]),
  );

/** Like `useLoad`, and reads again on a timer. A failure keeps the data, unless it is a 404. */
export function useLive<T extends object>(
  load: (signal: AbortSignal, previous: T | undefined) => Promise<T>,
  deps: unknown[],
  { isFinal, quickestMs = 1_000, slowestMs = 20_000 }: LiveOptions<T> = {},
): Live<T> {
  const run = useMemo(() => ({ waiters: [] as (() => void)[], wake: () => {} }), deps);
  const [state, setState] = useState<{ run?: object; data?: T; error?: unknown }>({});

  useEffect(() => {
    const life = new AbortController();
    const { signal } = life;
    let data: T | undefined;
    let pause = quickestMs;

    /** Says whether to read again unasked. */
    async function read(): Promise<boolean> {
      try {
        const next = await load(signal, data);
        if (!data || !isSame(data, next)) [data, pause] = [next, quickestMs];
        if (!signal.aborted) setState({ run, data });
        return !isFinal?.(data);
      } catch (error) {
        const isGone = hasStatus(error, 404);
        if (isGone) data = undefined;
        if (!signal.aborted) setState({ run, data, error });
        return !isGone;
      }
    }

    async function follow() {
      while (!signal.aborted) {
        const { promise: woken, resolve } = Promise.withResolvers<void>();
        run.wake = () => {
          pause = quickestMs;
          resolve();
        };
        const waiters = run.waiters.splice(0);
        const goesOn = await read();
        for (const done of waiters) done();
        const timer = goesOn && !document.hidden ? setTimeout(resolve, pause) : undefined;
        pause = Math.min(pause * 1.4, slowestMs);
        await woken;
        clearTimeout(timer);
      }
      // No read will come, and an action that waits for one may yet have a failure to tell.
      run.wake = () => run.waiters.splice(0).forEach((done) => done());
      run.wake();
    }

    document.addEventListener("visibilitychange", () => document.hidden || run.wake(), { signal });
    void follow();
    return () => {
      life.abort();
      run.wake();
    };
  }, [run]);

  function refresh() {
    const done = new Promise<void>((resolve) => run.waiters.push(resolve));
    run.wake();
    return done;
  }

  const { data, error } = state.run === run ? state : {};
  const isStale = data !== undefined && error !== undefined;
  return { data, error: data ? undefined : error, isStale, refresh, reload: () => void refresh() };
}
