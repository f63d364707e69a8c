import type { Figures } from "../../shared/api/figures.ts";
import { formatNumber, formatTime, plural } from "../lib/format.ts";
import { href } from "../lib/router.ts";
import { Notice } from "../ui/display.tsx";
import { Progress } from "../ui/progress.tsx";

const WARN_FROM = 0.8;

/** Today's model calls against the flow's daily budget, and what a spent one means. */
export function Budget({ flow, figures: { budget, days } }: { flow: string; figures: Figures }) {
  const { used, limit } = budget;
  const { budgetSpent: refused = 0, tokens } = days.at(-1) ?? {};
  const isSpent = used >= limit;
  const renewal = formatTime(new Date().setUTCHours(24, 0, 0, 0));
  const settings = <a href={href("flows", flow, "settings", "access")}>Change the limits</a>;
  return (
    <section class="card stack" aria-label="Today's budget">
      <div class="row wrap">
        <h3 class="grow">Today's budget</h3>
        <p class="muted">
          {formatNumber(used)} of {plural(limit, "model call")} made or reserved ·{" "}
          {plural(tokens ? tokens.input + tokens.output : 0, "token")} · renews at {renewal}
        </p>
      </div>
      <Progress
        label="Share of today's budget"
        done={used}
        total={limit}
        tone={isSpent ? "danger" : used >= limit * WARN_FROM ? "warning" : "teal"}
      />
      {isSpent && (
        <Notice tone="danger">
          Today's budget is spent{refused > 0 && `, and has refused ${plural(refused, "call")}`}. Until it
          renews, agents take their error edge or apologise. {settings}
        </Notice>
      )}
      {!isSpent && refused > 0 && (
        <Notice tone="warning">
          A budget refused {plural(refused, "call")} today. There is also one for each conversation.{" "}
          {settings}
        </Notice>
      )}
    </section>
  );
}
