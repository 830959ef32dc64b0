// Each runtime has its own way to open a WebSocket with headers, and to say why one was refused.
import { DeserializationError } from "../../src/errors.ts";
import { isWorkerd } from "../runtime/detect.ts";
import { type Attempt, Disconnection, kindOfStatus, refusal, unreachable } from "./connection.ts";
import { type Endpoint, moveLoginToHeader } from "./endpoint.ts";
import { closeSocket, SocketConnection, type SocketSettings } from "./socket_connection.ts";

export interface Handshake extends Endpoint {
  readonly protocols: string[];
}

type Opened = { socket: WebSocket; connection: SocketConnection };

/** The socket once it is open, and a connection that has been listening since before its first message. */
export function openSocket(
  handshake: Handshake,
  attempt: Attempt,
  settings: SocketSettings,
): Promise<Opened> {
  return (isWorkerd() ? upgradeByFetch : construct)(handshake, attempt, settings);
}

async function upgradeByFetch(handshake: Handshake, attempt: Attempt, settings: SocketSettings) {
  const { url, headers, protocols } = handshake;
  const { signal } = attempt;
  moveLoginToHeader(handshake);
  headers.set("upgrade", "websocket");
  if (protocols.length) headers.set("sec-websocket-protocol", protocols.join(", "));
  // The request's signal would also cut the open socket, before its close frame is out.
  const request = new AbortController();
  const abort = () => request.abort();
  signal.addEventListener("abort", abort);
  const response = await fetch(url, { headers, signal: request.signal })
    .catch((error) => Promise.reject(unreachable(url, error)));

  const socket = (response as { webSocket?: WebSocket & { accept(): void } }).webSocket;
  if (!socket) throw response.ok ? refusedWith(response.status) : await refusal(response, attempt);
  signal.removeEventListener("abort", abort);
  const connection = new SocketConnection(socket, attempt, settings);
  socket.accept();
  if (signal.aborted) closeSocket(socket);
  return { socket, connection };
}

function construct(handshake: Handshake, attempt: Attempt, settings: SocketSettings): Promise<Opened> {
  const socket = newSocket(handshake);
  return new Promise((resolve, reject) => {
    const connection = new SocketConnection(socket, attempt, settings);
    socket.addEventListener("open", () => resolve({ socket, connection }));
    socket.addEventListener("error", (event) => {
      // Deno names the status in the message, and nowhere else. A browser keeps it to itself.
      const { message } = event as ErrorEvent;
      const status = /status code: (\d{3})/.exec(message)?.[1];
      reject(status ? refusedWith(+status) : unreachable(handshake.url, message || "the handshake failed"));
    });
  });
}

function newSocket({ url, headers, protocols }: Handshake): WebSocket {
  const target = url.href.replace("http", "ws");
  const fields = [...headers];
  try {
    // Deno, Node and Bun take an object in the place of the protocols.
    const init = fields.length ? { protocols, headers: Object.fromEntries(fields) } : protocols;
    return new WebSocket(target, init as string[]);
  } catch (error) {
    const hint = fields.length ? "; a browser cannot send headers with one" : "";
    throw new TypeError(`Cannot open a WebSocket to ${url.host} (${(error as Error).name})${hint}`);
  }
}

function refusedWith(status: number): Disconnection {
  const error = new DeserializationError("remote", `the server answered ${status} and opened no WebSocket`);
  return new Disconnection(kindOfStatus(status), error, { status });
}
