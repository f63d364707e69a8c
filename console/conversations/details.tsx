import type { ComponentChildren } from "preact";
import type { Summary } from "../../shared/conversation.ts";
import { formatDate } from "../lib/format.ts";
import { totals } from "../trace/describe.ts";
import { CopyButton } from "../ui/button.tsx";
import { Code } from "../ui/display.tsx";
import type { Transcript } from "./use-conversation.ts";

interface DetailsProps {
  transcript: Transcript;
  summary: Summary | undefined;
  /** Buttons for what this screen can do with the conversation. */
  children: ComponentChildren;
}

export function Details({ transcript, summary, children }: DetailsProps) {
  const { id, flow, version, node, trace } = transcript;
  const variables = Object.entries(transcript.variables);
  const facts = {
    User: summary?.user,
    Started: summary && formatDate(summary.startedAt),
    Channel: summary?.channel,
    Flow: `${flow}, version ${version}`,
    Node: node,
    "Model and tools": totals(trace),
  };
  return (
    <section class="talk-details" aria-label="Details" tabIndex={0}>
      <h3>About</h3>
      <dl class="facts">
        {Object.entries(facts).map(
          ([name, value]) =>
            value && (
              <div key={name}>
                <dt>{name}</dt>
                <dd dir="auto">{value}</dd>
              </div>
            ),
        )}
      </dl>
      <h3>Variables</h3>
      {variables.length === 0 ? (
        <p class="muted small">None has a value.</p>
      ) : (
        <dl class="facts">
          {variables.map(([name, value]) => (
            <div key={name}>
              <dt class="mono">{name}</dt>
              <dd dir="auto">{typeof value === "object" ? <Code value={value} /> : String(value)}</dd>
            </div>
          ))}
        </dl>
      )}
      <div class="talk-actions">
        <CopyButton variant="quiet" text={id}>
          Copy the id
        </CopyButton>
        {children}
      </div>
    </section>
  );
}
