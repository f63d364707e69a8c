import "./flows.css";
import { Plus, Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import type { FlowInfo, FlowPage } from "../../shared/api/flows.ts";
import { keptDraft } from "../editor/state/kept-draft.ts";
import { readPages } from "../lib/read-pages.ts";
import { href, useTitle } from "../lib/router.ts";
import { useLoad } from "../lib/use-load.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/display.tsx";
import { LinkCard } from "../ui/link-card.tsx";
import { Await, Empty } from "../ui/states.tsx";
import { VersionBadges } from "./badges.tsx";
import { NewFlow } from "./new-flow.tsx";

/** Fewer than this are taken in at a glance. */
const SEARCH_FROM = 10;

async function readFlows(signal: AbortSignal): Promise<FlowInfo[]> {
  return (await readPages<FlowPage>("/flows", signal)).flatMap(({ flows }) => flows);
}

export function Flows() {
  useTitle("Flows");
  const loaded = useLoad(readFlows, []);
  const [isCreating, setCreating] = useState(false);
  const [search, setSearch] = useState("");
  const all = loaded.data ?? [];
  const found = all
    .filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search.trim().toLowerCase()))
    .toSorted((a, b) => b.updatedAt - a.updatedAt);

  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New flow
    </Button>
  );
  const actions = all.length > 0 && (
    <>
      {all.length >= SEARCH_FROM && (
        <input
          class="flow-search"
          type="search"
          aria-label="Search the flows"
          placeholder="Search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {create}
    </>
  );
  return (
    <Page title="Flows" description="Each flow is one chat that you can put on a site." actions={actions}>
      <Await loaded={loaded}>
        {() =>
          all.length === 0 ? (
            <Empty icon={Workflow} title="Make your first flow" action={create}>
              Start from a template, try it, publish it, and paste one tag into your site.
            </Empty>
          ) : (
            <ul class="plain-list link-cards">
              {found.map((flow) => (
                <FlowCard key={flow.id} {...flow} />
              ))}
              {found.length === 0 && <li class="muted">No flow has that in its name.</li>}
            </ul>
          )
        }
      </Await>
      {isCreating && <NewFlow taken={all.map(({ id }) => id)} onClose={() => setCreating(false)} />}
    </Page>
  );
}

function FlowCard({ id, name, latest, published, updatedAt }: FlowInfo) {
  return (
    <LinkCard
      icon={Workflow}
      tone="accent"
      title={name}
      href={href("flows", id)}
      about={<code>{id}</code>}
      updatedAt={updatedAt}
    >
      <div class="row wrap">
        <VersionBadges latest={latest} published={published} isChanged={keptDraft(id).read() !== undefined} />
      </div>
    </LinkCard>
  );
}
