import { ReactFlowProvider } from "@xyflow/react";
import { Workflow } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Figures } from "../../../shared/api/figures.ts";
import { messageOf } from "../../../shared/errors.ts";
import { api, apiPath } from "../../lib/api.ts";
import { useStore } from "../../lib/store.ts";
import { useLoad } from "../../lib/use-load.ts";
import { Notice } from "../../ui/display.tsx";
import { Empty } from "../../ui/states.tsx";
import { Inspector } from "../inspector/index.tsx";
import { useEditor } from "../state/editor.ts";
import { TryIt } from "../try/index.tsx";
import { Canvas } from "./canvas.tsx";
import type { Lit } from "./elements.ts";
import { Toolbar } from "./toolbar.tsx";
import { TypePicker } from "./type-picker.tsx";
import { type Placement, useGraph } from "./use-graph.ts";

/** The canvas of the flow, or of one of its workflow tools, with the panels beside it. */
export function CanvasScreen({ workflow }: { workflow?: string }) {
  const editor = useEditor();
  const graph = useGraph(workflow);
  const isTrying = useStore(editor.isTrying) && workflow === undefined;
  const [placement, setPlacement] = useState<Placement>();
  const [lit, setLit] = useState<Lit>();
  const [traffic, setTraffic] = useState(false);
  const figures = useLoad(
    async (signal) =>
      traffic
        ? api.get<Figures>(apiPath`/flows/${editor.flow}/figures`, { signal, query: { days: 30 } })
        : undefined,
    [traffic],
  );

  if (workflow !== undefined && graph.graph.type !== "workflow") {
    return <Empty icon={Workflow} title="There is no such workflow" />;
  }
  return (
    <div class="workbench">
      <ReactFlowProvider>
        <div class="stage">
          <Toolbar graph={graph} onPlace={setPlacement} traffic={traffic} onTraffic={setTraffic} />
          <Canvas
            graph={graph}
            lit={isTrying ? lit : undefined}
            figures={figures.data}
            onPlace={setPlacement}
          />
          <div class="canvas-notice">
            {figures.error !== undefined && <Notice tone="danger">{messageOf(figures.error)}</Notice>}
            {figures.data?.totals.conversations === 0 && <Notice>No visitors in the last 30 days.</Notice>}
          </div>
        </div>
      </ReactFlowProvider>
      <Inspector graph={graph} onPlace={setPlacement} onlyIfSelected={isTrying} />
      {isTrying && <TryIt onLit={setLit} />}
      {placement && (
        <TypePicker graph={graph} placement={placement} onClose={() => setPlacement(undefined)} />
      )}
    </div>
  );
}
