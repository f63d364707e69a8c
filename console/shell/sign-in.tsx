import { useState } from "preact/hooks";
import type { Session } from "../../shared/api/session.ts";
import { messageOf } from "../../shared/errors.ts";
import { api, ApiError } from "../lib/api.ts";
import { useTitle } from "../lib/router.ts";
import { signIn } from "../lib/session.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";

const WRONG_TOKEN = "That token is not valid.";

async function signInWith(token: string, remember: boolean) {
  // A header cannot carry any other character.
  if (!/^[ -~]+$/.test(token)) throw new Error(WRONG_TOKEN);
  const { role } = await api.get<Session>("/session", { token });
  signIn({ token, role: role === "admin" ? role : "operator" }, remember);
}

function reasonFor(error: unknown): string {
  if (!(error instanceof ApiError)) return messageOf(error);
  if (error.status === 403) return "This token is for servers, not the console.";
  // A server that has no token yet says which setting it needs.
  return error.status === 401 && !error.message.includes("ADMIN_TOKEN") ? WRONG_TOKEN : error.message;
}

export function SignIn() {
  useTitle("Sign in");
  const [token, setToken] = useState("");
  const [remember, setRemember] = useState(false);
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});

  function submit(event: Event) {
    event.preventDefault();
    setState({ busy: true });
    signInWith(token.trim(), remember).catch((error: unknown) => setState({ error: reasonFor(error) }));
  }

  return (
    <main class="sign-in">
      <form class="card stack" onSubmit={submit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Turnpike</h1>
        <Field
          label="Token"
          error={state.error}
          help="The server's ADMIN_TOKEN, or OPERATOR_TOKEN for the inbox alone."
        >
          {(control) => (
            <input
              {...control}
              type="password"
              autocomplete="current-password"
              required
              autofocus
              value={token}
              onInput={(event) => setToken(event.currentTarget.value)}
            />
          )}
        </Field>
        <label class="row">
          <input type="checkbox" checked={remember} onChange={() => setRemember(!remember)} />
          Stay signed in on this device
        </label>
        <Button type="submit" variant="primary" busy={state.busy}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
