export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

export const quantile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

export const median = (values: number[]) => quantile(values, 0.5);

/** A fraction keeps three digits: a benchmark knows no more. */
export const rounded = (value: number) => (value >= 1000 ? Math.round(value) : Number(value.toPrecision(3)));

/** The milliseconds that the work took. */
export async function time(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs every case once a round, so that a slow spell hits all alike, and gives each one's median. */
export async function interleaved<Case>(
  rounds: number,
  cases: Record<string, Case>,
  measure: (each: Case, round: number) => Promise<number>,
): Promise<Record<string, number>> {
  const samples = Object.entries(cases).map(([name, each]) => ({ name, each, values: [] }));
  for (let round = 0; round < rounds; round++) {
    for (const { each, values } of samples) values.push(await measure(each, round));
  }
  return Object.fromEntries(samples.map(({ name, values }) => [name, rounded(median(values))]));
}
