import type { FlowInfo } from "../../shared/api/flows.ts";
import { Badge } from "../ui/display.tsx";

interface BadgesProps extends Pick<FlowInfo, "latest" | "published"> {
  isChanged: boolean;
}

/** What visitors get of a flow, and what they do not get yet. */
export function VersionBadges({ latest, published, isChanged }: BadgesProps) {
  return (
    <>
      {published === undefined ? (
        <Badge>Not published</Badge>
      ) : (
        <Badge tone="success">Version {published} is live</Badge>
      )}
      {isChanged ? (
        <Badge tone="warning">Unsaved changes</Badge>
      ) : (
        latest !== published && <Badge tone="info">Draft {latest}</Badge>
      )}
    </>
  );
}
