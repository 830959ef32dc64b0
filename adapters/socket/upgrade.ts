// Accepts a WebSocket with each runtime's own means, since Hono's adapters differ between its versions.
import type { Context } from "hono";
import { allowsOrigin, type OriginPolicy } from "./origin.ts";

export interface Upgrade {
  readonly socket: WebSocket;
  /** It must be returned, and nothing may throw before that: on Deno, either stops the whole server. */
  readonly response: Response;
  /** Settles once the socket can be closed. */
  readonly opened: Promise<unknown>;
}

interface Runtime {
  Deno?: { upgradeWebSocket(request: Request): { socket: WebSocket; response: Response } };
  WebSocketPair?: new () => [WebSocket, WebSocket & { accept(options: { allowHalfOpen: boolean }): void }];
}

/** The answer to a request that must not be upgraded, if it is one. */
export async function refuseUpgrade<C>(
  request: Request,
  origin: OriginPolicy<C> | undefined,
  c: C,
): Promise<Response | undefined> {
  const { method, headers } = request;
  const lists = (name: string, token: string) =>
    headers.get(name)?.toLowerCase().split(",").some((each) => each.trim() === token);
  // Deno throws for a handshake that lacks these. Workers check it before the request gets here.
  const whole = !(globalThis as Runtime).Deno ||
    (lists("connection", "upgrade") && headers.has("sec-websocket-key"));
  if (method !== "GET" || !lists("upgrade", "websocket") || !whole) {
    return refusal(426, "Upgrade Required", "this route takes only WebSocket connections", {
      Upgrade: "websocket",
    });
  }
  if (!await allowsOrigin(request, origin, c)) {
    return refusal(
      403,
      "Forbidden",
      "pages of this origin may not connect, unless the origin option allows it",
    );
  }
}

function refusal(status: number, title: string, detail: string, headers = {}): Response {
  return Response.json({ type: "about:blank", title, status, detail }, {
    status,
    headers: { ...headers, "Content-Type": "application/problem+json" },
  });
}

export function upgrade(c: Context): Upgrade {
  const { Deno, WebSocketPair } = globalThis as Runtime;
  if (Deno) {
    // Deno closes a request that it upgrades, and the sink may want its headers.
    const request = c.req.raw;
    c.req.raw = new Request(request.url, { headers: request.headers });
    const { socket, response } = Deno.upgradeWebSocket(request);
    const opened = new Promise((resolve) => {
      for (const event of ["open", "error", "close"]) socket.addEventListener(event, resolve);
    });
    return { socket, response, opened };
  }
  if (!WebSocketPair) throw new TypeError("Cannot accept a WebSocket: that takes Deno or Cloudflare Workers");
  const { 0: client, 1: socket } = new WebSocketPair();
  // Half open, a sender that closes first still gets the final counts.
  socket.accept({ allowHalfOpen: true });
  const response = new Response(null, { status: 101, webSocket: client } as ResponseInit);
  return { socket, response, opened: Promise.resolve() };
}
