import type { ButtonHTMLAttributes } from "preact";

export function Icon({ icon }: { icon: string }) {
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true">
      <path d={icon} />
    </svg>
  );
}

type IconButtonProps = {
  icon: string;
  label: string;
  kind?: string;
} & ButtonHTMLAttributes<HTMLButtonElement>;

export function IconButton({ icon, label, kind = "", ...rest }: IconButtonProps) {
  return (
    <button type="button" class={`icon ${kind}`} aria-label={label} title={label} {...rest}>
      <Icon icon={icon} />
    </button>
  );
}
