import { setTimeout } from "node:timers/promises";
import { messageOf } from "../../shared/errors.ts";
import { addressLines } from "../addresses.ts";
import type { Client } from "../client.ts";
import { command } from "../command.ts";
import { findProblems } from "../deploy/preflight.ts";
import { ensureAdminToken, gatherSecrets, leftBehind } from "../deploy/secrets.ts";
import { uploadWorker } from "../deploy/wrangler.ts";
import { CommandError } from "../errors.ts";
import { flowIdOf, FLOWS_FOLDER, flowsIn, formatProblem, ownFolder } from "../flow-files.ts";
import { readWorkerConfig } from "../local/config.ts";
import { emit, fail, note, plain, print } from "../output.ts";
import { packaged } from "../package.ts";
import { keepVar, PRODUCTION_FILE, readVars, strayNames } from "../settings.ts";
import { listFlows } from "../sync/flows.ts";
import { printSynced, syncFolder } from "../sync/folder.ts";
import { carryLedger, originOf, targetAt } from "../target.ts";

export const deploy = command(
  "deploy",
  "Install or update the Worker on Cloudflare, with its secrets, flows and documents.",
  ["deploy --dry-run", "deploy --secret OPENAI_API_KEY OPENAI_MODEL", "deploy --domain chat.example.com"],
)
  .argument("[folder]", `the flows (default: ${FLOWS_FOLDER}/, else this folder, else the examples)`)
  .option("--dry-run", "test the flows and build the Worker, but send nothing")
  .option("--name <name>", "the Worker's name (default: the last one used here, else turnpike)")
  .option("--domain <host>", "serve it on this domain of your Cloudflare account")
  .option("--url <address>", "where to push the flows, if not at the address that Cloudflare gives")
  .option("--secret <names...>", `upload these local settings, beside those in ${PRODUCTION_FILE}`)
  .action(async (named, options) => {
    const own = named ?? ownFolder();
    const folder = own ?? packaged("examples");
    const remembered = readVars(PRODUCTION_FILE);
    const name = options.name ?? remembered.TURNPIKE_NAME ?? (await readWorkerConfig()).name;
    const givenUrl = options.url && originOf(options.url);
    const secrets = gatherSecrets(options.secret ?? []);
    for (const stray of strayNames(PRODUCTION_FILE))
      note(`warning: ${plain(stray)} in ${PRODUCTION_FILE} is not a setting.`);

    const problems = await findProblems(folder);
    if (problems.length > 0) {
      for (const problem of problems) print(formatProblem(problem));
      print("Nothing was deployed.");
      emit({ ok: false, problems });
      return fail();
    }

    const flags = [
      ...(options.dryRun ? ["--dry-run"] : []),
      ...(options.domain ? ["--domain", options.domain] : []),
    ];
    const targets = await uploadWorker(name, secrets, flags);
    const plan = { name, secrets: Object.keys(secrets), notUploaded: leftBehind(secrets) };
    if (plan.notUploaded.length > 0) {
      note(`Set here but not uploaded: ${plan.notUploaded.join(", ")}. Use --secret, or ${PRODUCTION_FILE}.`);
    }
    if (options.dryRun) {
      const flows = flowsIn(folder).map(flowIdOf);
      print(
        `Would deploy ${name} with the secrets ${[...new Set(["ADMIN_TOKEN", ...plan.secrets])].join(", ")}.`,
      );
      print(`Would publish: ${flows.join(", ") || "no flows"}.`);
      return emit({ ok: true, dryRun: true, ...plan, flows });
    }

    const url = givenUrl || (options.domain ? `https://${options.domain}` : servedAt(targets));
    if (name === remembered.TURNPIKE_NAME && remembered.TURNPIKE_URL) {
      carryLedger(originOf(remembered.TURNPIKE_URL), url);
    }
    for (const [key, value] of Object.entries({ TURNPIKE_NAME: name, TURNPIKE_URL: url })) {
      if (remembered[key] !== value) keepVar(PRODUCTION_FILE, key, value);
    }
    const { client, ledger } = targetAt(url, await ensureAdminToken(name, secrets));
    await untilReachable(client);
    // The examples are a first filling only, and never replace a flow of the same name.
    const synced = await syncFolder(client, ledger, folder, { replace: own ? "unknown" : "own" });
    const failures = own ? ["refused", "conflict"] : ["refused"];
    const ok = [...synced.flows, ...synced.documents].every(({ status }) => !failures.includes(status));

    printSynced(synced, "Run turnpike pull --production, or push with --force.");
    print(addressLines(url, synced.flows));
    emit({ ok, url, ...plan, ...synced });
    if (!ok) fail();
  });

function servedAt(targets: string[]): string {
  const address = targets.find((target) => target.startsWith("https://"));
  if (address) return originOf(address);
  throw new CommandError(
    "no_address",
    "The Worker is deployed, but Wrangler gave no address. Name it with --url.",
  );
}

/** A new address, and a new token, take a while to reach Cloudflare's edge. */
async function untilReachable(client: Client): Promise<void> {
  const PAUSE_MS = 2_000;
  const ATTEMPTS = 60;
  for (let attempt = 1; ; attempt++) {
    try {
      await listFlows(client);
      return;
    } catch (error) {
      if (attempt === ATTEMPTS) {
        throw new CommandError(
          "unreachable",
          `The Worker is deployed, but its flows are not. ${messageOf(error)}`,
        );
      }
      if (attempt === 1) note(`Waiting for ${client.url}.`);
      await setTimeout(PAUSE_MS);
    }
  }
}
