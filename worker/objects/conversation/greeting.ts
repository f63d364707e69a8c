import { isSame } from "../../../shared/conditions.ts";
import type { Access } from "../../../shared/flow/access.ts";
import type { JsonObject } from "../../../shared/json.ts";
import type { ClientFrame, Refusal } from "../../../shared/protocol.ts";
import type { Env } from "../../env.ts";
import { isOriginAllowed, originRefusal } from "../../origins.ts";
import { hashToken, isToken, newToken, verifyIdentity } from "./credentials.ts";
import { type ReadRelease, readPublished } from "./flow-cache.ts";
import { type Lifecycle, NO_CONVERSATION, NO_FLOW } from "./lifecycle.ts";
import { messageRate } from "./message-rate.ts";
import type { Resident } from "./resident.ts";
import type { Caller } from "./sockets.ts";

type Hello = Extract<ClientFrame, { type: "hello" }>;

export interface Greeting {
  resident: Resident;
  token?: string;
  visitor?: string;
}

/** Whether the flow's `access` lets this page and this visitor in. */
export function checkAccess(
  access: Access,
  { url, origin }: Caller,
  isIdentified: boolean,
): Refusal | undefined {
  if (!isOriginAllowed(access, origin, url))
    return { code: "origin_not_allowed", message: originRefusal(origin) };
  if (isIdentified || !access.requireIdentity) return undefined;
  return {
    code: "identity_required",
    message: 'This flow needs a verified visitor: call Turnpike("identify", jwt).',
  };
}

/** What a `hello` is answered from. */
export interface Greeter {
  env: Env;
  lifecycle: Lifecycle;
  /** Unset if the object has slept since the socket opened. */
  readRelease?: ReadRelease;
}

async function begin(
  { env, lifecycle, readRelease }: Greeter,
  caller: Caller,
  hello: Hello,
  user?: JsonObject,
) {
  const { flow, address } = caller;
  const release = await (readRelease ? readRelease() : readPublished(env, flow));
  if (!release) return NO_FLOW;
  const { version, access } = release;
  const refusal = checkAccess(access, caller, user !== undefined);
  if (refusal) return refusal;

  const token = newToken();
  const visitor = isToken(hello.visitor) ? hello.visitor : newToken();
  const [{ allowed }, tokenHash, visitorHash] = await Promise.all([
    env.METERS.getByName(flow).count("starts", address, 1, access.limits.startsPerMinute),
    hashToken(token),
    hashToken(visitor),
  ]);
  if (!allowed) {
    const message = "Too many conversations were started from this address. Try again in a minute.";
    return { code: "too_many_connections", message } as const;
  }
  const { profile, language, pageUrl } = hello;
  const origin = { channel: "web", user, profile, language, pageUrl };
  const resident = await lifecycle.start({ ...origin, flow, version, tokenHash, visitorHash });
  return "code" in resident ? resident : { resident, token, visitor };
}

/** Every wrong credential gets the answer that an unknown id gets. */
async function resume({ env, lifecycle }: Greeter, caller: Caller, hello: Hello, user?: JsonObject) {
  const resident = await lifecycle.wake();
  if (
    resident?.header.flow !== caller.flow ||
    resident.header.tokenHash !== (await hashToken(hello.token ?? ""))
  ) {
    return NO_CONVERSATION;
  }
  const { facts } = resident.session.state;
  if ((!facts.preview && facts.user.id !== user?.id) || resident.isStale) return NO_CONVERSATION;
  const refusal = checkAccess(resident.access, caller, user !== undefined);
  if (refusal) return refusal;

  const { profile = {} } = hello;
  const isNews = Object.entries(profile).some(([key, value]) => !isSame(facts.profile[key], value));
  // It is stored as a `profile` frame is, so it counts as one.
  const { messagesPerMinute } = resident.access.limits;
  if (isNews && (await messageRate.admit(env, caller.flow, caller.address, messagesPerMinute))) {
    resident.session.dispatch({ type: "profile", profile });
  }
  return { resident };
}

/** Answers a socket's `hello` by starting or resuming the conversation. */
export async function greet(greeter: Greeter, caller: Caller, hello: Hello): Promise<Greeting | Refusal> {
  const identity =
    hello.identity === undefined ? { user: undefined } : await verifyIdentity(greeter.env, hello.identity);
  if ("code" in identity) return identity;
  return (caller.resumes ? resume : begin)(greeter, caller, hello, identity.user);
}
