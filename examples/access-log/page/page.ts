// The front page. It reads the server's updates with the same type that the server writes them with.
import { DeserializationError, fromEventSource, JsonDeserializationSchema } from "@decant/streams";
import { Update } from "../update.ts";
import { askForToken, offerSignOut, showCommand, showStatus, showUpdate } from "./view.js";

const RETRY_MS = 3000;

const schema = new JsonDeserializationSchema(Update);
const statusOf = (error: unknown) =>
  error instanceof DeserializationError ? error.context?.status : undefined;

/** The token lasts as long as the tab, and is never part of a URL. */
function inStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    // A browser that blocks cookies blocks this too, and then a reload asks again.
  }
}

function signOut(): void {
  inStorage((storage) => storage.removeItem("token"));
  location.reload();
}

function showTrouble(error: unknown): void {
  const status = statusOf(error);
  // A proxy or the platform may answer 503 too. Only the app's own answer names the variable.
  if (status === 503 && String(error).includes("ACCESS_LOG_TOKEN")) {
    showStatus("The server needs ACCESS_LOG_TOKEN set");
  } else showStatus(status ? `The server answered ${status}. Reconnecting` : "Reconnecting");
}

/** Shows the updates until the server refuses the token. After any other failure it tries again. */
async function watch(token?: string): Promise<void> {
  showCommand(Boolean(token));
  for (;; await new Promise((resolve) => setTimeout(resolve, RETRY_MS))) {
    try {
      const updates = fromEventSource(new URL("/live", location.href), schema, {
        headers: token ? { Authorization: `Bearer ${token}` } : {},
        reconnect: { maxAttempts: Infinity, maxDelayMs: RETRY_MS, onRetry: showTrouble },
      });
      for await (const update of updates) {
        if (token && update.first) {
          inStorage((storage) => storage.setItem("token", token));
          offerSignOut(signOut);
        }
        showUpdate(update);
      }
    } catch (error) {
      if (statusOf(error) === 401) return;
      console.error(error);
      showTrouble(error);
    }
  }
}

const fitsHeader = (token = "") => /^[ -\xff]*$/.test(token);

for (let token = inStorage((storage) => storage.getItem("token")) ?? undefined;;) {
  if (fitsHeader(token)) await watch(token);
  inStorage((storage) => storage.removeItem("token"));
  offerSignOut(undefined);
  showStatus("Locked");
  token = await askForToken(token === undefined ? "" : "That is not the token. Try again.");
}
