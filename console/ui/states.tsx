import { CloudAlert, LoaderCircle, type LucideIcon, RotateCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { messageOf } from "../../shared/errors.ts";
import type { Loaded } from "../lib/use-load.ts";
import { Button } from "./button.tsx";
import type { Tone } from "./display.tsx";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  /** 1 where it is the whole page. */
  level?: 1 | 2;
  action?: ComponentChildren;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, tone = "accent", level = 2, action, children }: EmptyProps) {
  const Heading = `h${level}` as const;
  return (
    <div class="state">
      <span class="state-icon" data-tone={tone}>
        <Icon />
      </span>
      <Heading>{title}</Heading>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading() {
  return (
    <div class="state loading" role="status" aria-label="Loading">
      <LoaderCircle class="spin" />
    </div>
  );
}

export function Failed({ error, retry }: { error: unknown; retry?: () => void }) {
  const action = retry && (
    <Button icon={RotateCw} onClick={retry}>
      Try again
    </Button>
  );
  return (
    <Empty icon={CloudAlert} tone="danger" title="That did not load" action={action}>
      <span role="alert">{messageOf(error)}</span>
    </Empty>
  );
}

/** Shows the loading or error state of `useLoad`, and then the data. */
export function Await<T>({
  loaded,
  children,
}: {
  loaded: Loaded<T>;
  children: (data: T) => ComponentChildren;
}) {
  if (loaded.error) return <Failed error={loaded.error} retry={loaded.reload} />;
  return loaded.data === undefined ? <Loading /> : <>{children(loaded.data)}</>;
}
