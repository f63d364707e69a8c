import { ScriptedAudioSchema } from "../../shared/api/speech.ts";
import type { Flow } from "../../shared/flow/flow.ts";
import { usesVoice } from "../../shared/flow/voice.ts";
import type { Env } from "../env.ts";
import { logError } from "../log.ts";
import { flowParams, requireFlow } from "./flow-store.ts";
import { type Route, route } from "./route.ts";

/** Orders a saved version's scripted audio. It waits for no provider, and never rejects. */
export async function orderAudio(env: Env, id: string, flow: Flow, isPublished: boolean): Promise<void> {
  // A published version with no voice still retires the audio of those before it.
  const document = usesVoice(flow) ? JSON.stringify(flow) : undefined;
  if (!document && !isPublished) return;
  try {
    await env.SPEECH.getByName(id).prepare(document, isPublished);
  } catch (error) {
    logError("audio_not_ordered", error, { flow: id });
  }
}

// A visitor's speech has no route. It travels on the conversation's socket, so nobody else can order any.
export const speechRoutes: Route[] = [
  route({
    method: "GET",
    path: "/api/flows/:id/speech",
    access: ["admin"],
    summary: "Get how much of a flow's scripted audio has been made",
    params: flowParams,
    response: ScriptedAudioSchema,
    async handle({ env, params: { id } }) {
      await requireFlow(env, id);
      return env.SPEECH.getByName(id).status();
    },
  }),
];
