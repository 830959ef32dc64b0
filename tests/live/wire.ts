// A server that writes HTTP and WebSocket frames by hand, so that it can stop at any byte.
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer, type Socket } from "node:net";

const WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
const OPCODES = { text: 1, binary: 2, close: 8 };

/** What a client has done on one connection. */
export interface Visit {
  readonly method: string;
  readonly target: string;
  readonly headers: Record<string, string>;
  readonly time: number;
  /** The request's body, or the start of each WebSocket message. */
  readonly received: string[];
  /** How many of those messages were binary. */
  binaries: number;
  closeCode?: number;
  closed?: boolean;
}

/** One client: an event stream's or a WebSocket's, as its request says. */
export class Peer {
  readonly visit: Visit;
  readonly url: URL;
  readonly isSocket: boolean;
  readonly #tcp: Socket;
  #input: Buffer;
  #ending = false;

  constructor(tcp: Socket, request: Buffer) {
    const headEnd = request.indexOf("\r\n\r\n");
    const [first, ...lines] = request.toString("utf8", 0, headEnd).split("\r\n");
    const [method, target] = first.split(" ");
    const fields = lines.map((line) => line.split(/: (.*)/)).map((
      [name, value],
    ) => [name.toLowerCase(), value]);
    this.visit = {
      method,
      target,
      headers: Object.fromEntries(fields),
      time: Date.now(),
      received: [],
      binaries: 0,
    };
    this.url = new URL(target, "http://127.0.0.1");
    this.isSocket = "upgrade" in this.visit.headers;
    this.#tcp = tcp;
    this.#input = Buffer.alloc(0);
    this.#receive(request.subarray(headEnd + 4));
    tcp.on("data", (chunk: Buffer) => this.#receive(chunk)).on("close", () => this.visit.closed = true);
  }

  get isOpen(): boolean {
    return !this.#ending && !this.visit.closed;
  }

  listen(on: boolean): void {
    if (on) this.#tcp.resume();
    else this.#tcp.pause();
  }

  refuse(status: number, headers: Record<string, string> = {}, body = ""): void {
    this.#writeHead(status, { ...headers, "content-length": Buffer.byteLength(body), connection: "close" });
    this.cut(Buffer.from(body));
  }

  accept(): void {
    const { "sec-websocket-key": key, "sec-websocket-protocol": offered } = this.visit.headers;
    if (!this.isSocket) {
      const type = "text/event-stream; charset=utf-8";
      return this.#writeHead(200, {
        "content-type": type,
        "transfer-encoding": "chunked",
        connection: "close",
      });
    }
    this.#writeHead(101, {
      upgrade: "websocket",
      connection: "Upgrade",
      "sec-websocket-accept": createHash("sha1").update(key + WEBSOCKET_GUID).digest("base64"),
      ...offered && { "sec-websocket-protocol": offered.split(",")[0] },
    });
  }

  /** The payload as a WebSocket frame, or as a chunk of the response. */
  wrap(payload: string | Uint8Array, opcode = typeof payload === "string" ? OPCODES.text : OPCODES.binary) {
    const body = Buffer.from(payload);
    const { length } = body;
    if (!this.isSocket) {
      return Buffer.concat([Buffer.from(`${length.toString(16)}\r\n`), body, Buffer.from("\r\n")]);
    }
    const long = [127, 0, 0, 0, 0, length >> 24, length >> 16, length >> 8, length];
    const size = length < 126 ? [length] : length < 65536 ? [126, length >> 8, length] : long;
    return Buffer.concat([Uint8Array.of(0x80 | opcode, ...size), body]);
  }

  /** Settles once the system has taken the bytes. */
  write(bytes: Uint8Array): Promise<unknown> {
    return new Promise((resolve) => this.isOpen ? this.#tcp.write(bytes, resolve) : resolve(undefined));
  }

  /** Drops the connection after these bytes, with no close frame or last chunk. */
  cut(bytes: Uint8Array = new Uint8Array()): void {
    if (this.isOpen) this.#tcp.end(bytes);
    this.#ending = true;
  }

  /** Ends in good order. A code of 1005 stands for none. */
  close(code = 1000, reason = ""): void {
    if (!this.isSocket) return this.cut(this.wrap(""));
    const payload = code === 1005 ? [] : [code >> 8, code, ...Buffer.from(reason)];
    this.cut(this.wrap(Uint8Array.from(payload), OPCODES.close));
  }

  #writeHead(status: number, headers: object): void {
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
    this.#tcp.write(`HTTP/1.1 ${status} -\r\n${lines.join("")}\r\n`);
  }

  #receive(chunk: Buffer): void {
    if (!this.isSocket) return void (chunk.length && this.visit.received.push(chunk.toString()));
    this.#input = Buffer.concat([this.#input, chunk]);
    while (this.#input.length >= 6) {
      const frame = this.#input;
      const short = frame[1] & 0x7f;
      const start = short < 126 ? 6 : short === 126 ? 8 : 14;
      if (frame.length < start) return;
      const end = start +
        (short < 126 ? short : short === 126 ? frame.readUInt16BE(2) : frame.readUInt32BE(6));
      if (frame.length < end) return;
      const masked = frame.subarray(start, Math.min(end, start + 125));
      const payload = Buffer.from(masked.map((byte, i) => byte ^ frame[start - 4 + i % 4]));
      const opcode = frame[0] & 0xf;
      this.#input = frame.subarray(end);
      if (opcode === OPCODES.binary) this.visit.binaries++;
      if (opcode !== OPCODES.close) this.visit.received.push(payload.toString());
      else this.close(this.visit.closeCode = payload.length ? payload.readUInt16BE() : 1005);
    }
  }
}

export async function serveWire(handle: (peer: Peer) => unknown) {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (tcp) => {
    sockets.add(tcp);
    tcp.on("error", () => {}).on("close", () => sockets.delete(tcp));
    let request = Buffer.alloc(0);
    tcp.on("data", function readHead(chunk: Buffer) {
      request = Buffer.concat([request, chunk]);
      if (!request.includes("\r\n\r\n")) return;
      tcp.off("data", readHead);
      handle(new Peer(tcp, request));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    async [Symbol.asyncDispose]() {
      for (const tcp of sockets) tcp.destroy();
      await once(server.close(), "close");
    },
  };
}
