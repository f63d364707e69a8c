import "./editor.css";
import "./screens/screens.css";
import { Braces, Compass } from "lucide-preact";
import { useLayoutEffect } from "preact/hooks";
import type { BasePage } from "../../shared/api/knowledge.ts";
import { Notes } from "../flows/notes.tsx";
import { readPages } from "../lib/read-pages.ts";
import { type FlowScreenProps, href, type ScreenProps } from "../lib/router.ts";
import { useStore } from "../lib/store.ts";
import { useLoad } from "../lib/use-load.ts";
import { lazyScreen } from "../shell/lazy.tsx";
import { Button } from "../ui/button.tsx";
import { Empty, Failed, Loading } from "../ui/states.tsx";
import { Conflict } from "./conflict.tsx";
import { KnowledgeContext } from "./forms/names.ts";
import { Header } from "./header.tsx";
import { EditorContext, useEditor } from "./state/editor.ts";
import { keepDraft, openFlow } from "./state/opening.ts";

const CanvasScreen = lazyScreen(async () => (await import("./canvas/index.tsx")).CanvasScreen);
const Library = lazyScreen(async () => (await import("./library/index.tsx")).Library);
const Settings = lazyScreen(async () => (await import("./screens/settings.tsx")).Settings);
const Appearance = lazyScreen(async () => (await import("./screens/appearance.tsx")).Appearance);
const Install = lazyScreen(async () => (await import("./screens/install.tsx")).Install);
const Tests = lazyScreen(async () => (await import("./tests/index.tsx")).Tests);
const Versions = lazyScreen(async () => (await import("./screens/versions.tsx")).Versions);
const JsonView = lazyScreen(async () => (await import("./screens/json.tsx")).JsonView);
const Conversations = lazyScreen(async () => (await import("../conversations/index.tsx")).Conversations);
const Figures = lazyScreen(async () => (await import("../figures/index.tsx")).Figures);

const TABS = {
  canvas: "Canvas",
  library: "Library",
  settings: "Settings",
  widget: "Widget",
  tests: "Tests",
  json: "JSON",
  versions: "Versions",
  install: "Install",
  conversations: "Conversations",
  figures: "Figures",
};

export function Editor({ flow, path }: FlowScreenProps) {
  const opened = useLoad(() => openFlow(flow), [flow]);
  const knowledge = useLoad(async (signal) => {
    const pages = await readPages<BasePage>("/knowledge", signal);
    return pages.flatMap(({ bases }) => bases.map(({ id }) => id));
  }, []);
  if (!opened.data) {
    return (
      <>
        <h1 class="visually-hidden">{flow}</h1>
        {opened.error ? <Failed error={opened.error} retry={opened.reload} /> : <Loading />}
      </>
    );
  }
  return (
    <EditorContext value={opened.data}>
      <KnowledgeContext value={knowledge.data}>
        <OpenFlow path={path} />
      </KnowledgeContext>
    </EditorContext>
  );
}

function OpenFlow({ path: [tab = "canvas", ...path] }: ScreenProps) {
  const editor = useEditor();
  useLayoutEffect(() => keepDraft(editor), [editor]);
  const current = tab === "workflow" ? "library" : tab;
  return (
    <>
      <div class="flow-bar">
        <Header onCanvas={tab === "canvas"} />
        <nav class="tabs" aria-label="Flow">
          {Object.entries(TABS).map(([id, name]) => (
            <a
              key={id}
              href={href("flows", editor.flow, id)}
              aria-current={id === current ? "page" : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
      </div>
      <Conflict />
      <Notes flow={editor.flow} />
      <div class="flow-body" key={tab}>
        <Tab tab={tab} path={path} />
      </div>
    </>
  );
}

function Tab({ tab, path }: ScreenProps & { tab: string }) {
  const editor = useEditor();
  const { flow } = editor;
  const { broken, document } = useStore(editor.history).present;

  if (tab === "conversations") return <Conversations flow={flow} path={path} />;
  if (tab === "figures") return <Figures flow={flow} path={path} />;
  if (tab === "json") return <JsonView />;
  // A form would write over the text that cannot be read.
  if (broken) {
    const actions = (
      <div class="row">
        <a class="button primary" href={href("flows", flow, "json")}>
          Fix the JSON
        </a>
        <Button onClick={() => editor.replace({ document })}>Go back to the last readable draft</Button>
      </div>
    );
    return (
      <Empty icon={Braces} tone="warning" title="The JSON cannot be read" action={actions}>
        Your text is kept as you left it.
      </Empty>
    );
  }
  if (tab === "canvas") return <CanvasScreen />;
  if (tab === "workflow") return <CanvasScreen key={path[0]} workflow={path[0] ?? ""} />;
  if (tab === "library") return <Library path={path} />;
  if (tab === "settings") return <Settings path={path} />;
  if (tab === "widget") return <Appearance />;
  if (tab === "tests") return <Tests path={path} />;
  if (tab === "versions") return <Versions path={path} />;
  return tab === "install" ? <Install /> : <Empty icon={Compass} title="There is no such page" />;
}
