import type { Figures, Totals } from "../../shared/api/figures.ts";
import { formatMs, formatNumber, plural } from "../lib/format.ts";
import type { Tone } from "../ui/display.tsx";

interface Series {
  name: string;
  tone: Tone;
  /** Undefined on a day that has no such figure, which is not the same as 0. */
  value: (day: Totals) => number | undefined;
}

export interface Measure {
  title: string;
  /** The whole range's figure, and a few words on it. */
  headline: string | undefined;
  note: string;
  /** The second is hatched, so that colour alone tells nothing. */
  series: [Series] | [Series, Series];
  /** The second series includes the first, and stands behind it instead of on top. */
  overlaps?: boolean;
  format: (value: number) => string;
  formatAxis?: (value: number) => string;
  /** The most that the axis needs to show. */
  ceiling?: number;
  limit?: { name: string; value: number };
}

const compactly = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const percents = new Intl.NumberFormat("en", { style: "unit", unit: "percent", maximumFractionDigits: 1 });

const counts = { format: formatNumber, formatAxis: (value: number) => compactly.format(value) };
const percent = (value: number) => percents.format(value);
const share = (part: number, whole: number) => (whole > 0 ? (100 * part) / whole : undefined);
const ifAny = <T>(value: T | undefined, format: (value: T) => string) =>
  value === undefined ? undefined : format(value);

const handoffRate = ({ handoffs, conversations }: Totals) => share(handoffs, conversations);
const failuresOf = ({ errors }: Totals) => Object.values(errors).reduce((sum, count) => sum + count, 0);

export function measuresOf({ totals, budget }: Figures): Measure[] {
  const { conversations, turns, handoffs, ratings, tokens, firstWordMs, modelCalls, budgetSpent } = totals;
  return [
    {
      title: "Conversations",
      headline: formatNumber(conversations),
      note: `with ${plural(turns, "message")} from visitors`,
      series: [{ name: "Conversations", tone: "accent", value: (day) => day.conversations }],
      ...counts,
    },
    {
      title: "Handoff rate",
      headline: ifAny(handoffRate(totals), percent),
      note: `${formatNumber(handoffs)} went to a person`,
      series: [{ name: "Handoff rate", tone: "warning", value: handoffRate }],
      format: percent,
      ceiling: 100,
    },
    {
      title: "Ratings",
      headline: ifAny(share(ratings.up, ratings.up + ratings.down), percent),
      note:
        ratings.up + ratings.down > 0
          ? `helpful, of ${plural(ratings.up + ratings.down, "rating")}`
          : "no reply was rated",
      series: [
        { name: "Helpful", tone: "success", value: (day) => day.ratings.up },
        { name: "Unhelpful", tone: "danger", value: (day) => day.ratings.down },
      ],
      ...counts,
    },
    {
      title: "Time to first word",
      headline: ifAny(firstWordMs?.median, formatMs),
      note: firstWordMs ? `median; 95% within ${formatMs(firstWordMs.p95)}` : "the model wrote nothing",
      series: [
        { name: "Median", tone: "info", value: (day) => day.firstWordMs?.median },
        { name: "95th percentile", tone: "info", value: (day) => day.firstWordMs?.p95 },
      ],
      overlaps: true,
      format: formatMs,
    },
    {
      title: "Tokens",
      headline: formatNumber(tokens.input + tokens.output),
      note: `${formatNumber(tokens.cached)} of them cached`,
      series: [
        { name: "Input", tone: "purple", value: (day) => day.tokens.input },
        { name: "Output", tone: "purple", value: (day) => day.tokens.output },
      ],
      ...counts,
    },
    {
      title: "Model calls",
      headline: formatNumber(modelCalls),
      note: `against a budget of ${formatNumber(budget.limit)} a day`,
      series: [
        { name: "Made", tone: "teal", value: (day) => day.modelCalls },
        { name: "Refused by a budget", tone: "danger", value: (day) => day.budgetSpent },
      ],
      limit: { name: "Budget", value: budget.limit },
      ...counts,
    },
    {
      title: "Errors",
      headline: formatNumber(failuresOf(totals)),
      note: budgetSpent > 0 ? `besides ${plural(budgetSpent, "refused call")}` : "of models, tools and nodes",
      series: [{ name: "Errors", tone: "danger", value: failuresOf }],
      ...counts,
    },
  ];
}
