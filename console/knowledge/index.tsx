import "./knowledge.css";
import { BookOpen, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import * as v from "valibot";
import type { BasePage } from "../../shared/api/knowledge.ts";
import { SlugSchema } from "../../shared/flow/fields.ts";
import { readPages } from "../lib/read-pages.ts";
import { href, navigate, type ScreenProps, useTitle } from "../lib/router.ts";
import { useLoad } from "../lib/use-load.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Page } from "../ui/display.tsx";
import { Field } from "../ui/field.tsx";
import { LinkCard } from "../ui/link-card.tsx";
import { Await, Empty } from "../ui/states.tsx";
import { Base, sizeOf } from "./base.tsx";

export function Knowledge({ path: [base] }: ScreenProps) {
  return v.is(SlugSchema, base) ? <Base key={base} base={base} /> : <Bases />;
}

async function readBases(signal: AbortSignal) {
  return (await readPages<BasePage>("/knowledge", signal)).flatMap(({ bases }) => bases);
}

function Bases() {
  useTitle("Knowledge");
  const loaded = useLoad(readBases, []);
  const [isCreating, setCreating] = useState(false);
  const taken = loaded.data?.map(({ id }) => id) ?? [];
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
      New base
    </Button>
  );
  return (
    <Page
      title="Knowledge"
      description="Documents and websites that agents answer from. Any flow can use a base."
      actions={taken.length > 0 && create}
    >
      <Await loaded={loaded}>
        {(bases) =>
          bases.length === 0 ? (
            <Empty icon={BookOpen} title="Teach the bot what you know" action={create}>
              Put your help pages, PDFs and questions with their answers in a knowledge base.
            </Empty>
          ) : (
            <ul class="plain-list link-cards">
              {bases.map((base) => (
                <LinkCard
                  key={base.id}
                  icon={BookOpen}
                  tone="teal"
                  title={base.id}
                  href={href("knowledge", base.id)}
                  about={sizeOf(base)}
                  updatedAt={base.updatedAt}
                />
              ))}
            </ul>
          )
        }
      </Await>
      {isCreating && <NewBase taken={taken} onClose={() => setCreating(false)} />}
    </Page>
  );
}

function NewBase({ taken, onClose }: { taken: string[]; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const id = typed.trim().replace(/\s+/g, "-");
  const error = taken.includes(id)
    ? "A base has that name already."
    : v.safeParse(SlugSchema, id).issues?.[0].message;
  return (
    <Dialog
      title="New knowledge base"
      onClose={onClose}
      action={{
        label: "Continue",
        disabled: error !== undefined,
        run: () => navigate(href("knowledge", id)),
      }}
    >
      <Field label="Name" help={`Flows know it as ${id || "this"}.`} error={id ? error : undefined}>
        {(control) => (
          <input
            {...control}
            autofocus
            placeholder="help-pages"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
