import type { Client } from "../client.ts";
import { flowsIn, loadPublishable } from "../flow-files.ts";
import { count, print } from "../output.ts";
import { describeUpload, syncDocuments, type Uploaded } from "./documents.ts";
import { printPushed, type Pushed, pushFlows, type PushOptions } from "./flows.ts";
import { withLedger } from "./ledger.ts";

export interface Synced {
  flows: Pushed[];
  documents: Uploaded[];
}

/** Loads a folder's documents, then the flows that search them. */
export function syncFolder(client: Client, ledgerPath: string, folder: string, options: PushOptions) {
  return withLedger(ledgerPath, async (ledger): Promise<Synced> => {
    const documents = await syncDocuments(client, ledger, folder, options);
    return { documents, flows: await pushFlows(client, ledger, loadPublishable(flowsIn(folder)), options) };
  });
}

/** Leaves out what has not changed, and sums up documents that need no attention. */
export function printSynced({ flows, documents }: Synced, advice: string): void {
  const isRoutine = (result: Uploaded) => "chunks" in result && result.notes.length === 0;
  const routine = documents.filter(isRoutine);
  if (routine.length > 1) print(`Loaded ${count(routine.length, "document")}.`);
  for (const result of documents)
    if (routine.length <= 1 || !isRoutine(result)) print(describeUpload(result));
  for (const result of flows) if (result.status !== "unchanged") printPushed(result, advice);
}
