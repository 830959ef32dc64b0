// Each path names an object and the topic of its notes. A record's text may tell the sink what to do.
import { JsonDeserializationSchema, JsonSerializationSchema, Types } from "@decant/streams";
import {
  durableIngest,
  type DurableState,
  type HibernatingSocket,
  type Peer,
} from "@decant/streams/cloudflare";
import { sleep } from "../support/streams.ts";
import { answerNotes, note } from "./notes.ts";

type Namespace = { getByName(name: string): { fetch(request: Request): Promise<Response> } };
type State = DurableState & { getWebSockets(): HibernatingSocket[] };
type Message = { n: number; text?: string };

class Counting extends JsonDeserializationSchema<Message> {
  open(): void {
    note("opened", 1);
  }
}

const schema = new Counting(Types.POJO({ n: Types.INT, text: Types.OPTIONAL(Types.STRING) }), {
  isEndOfStream: ({ n }) => n < 0,
});

/** Sends until that fails, and gives the error's code and how many went. */
async function flood(peer: Peer<unknown>): Promise<[string, number]> {
  for (let sent = 0; sent < 2000; sent++) {
    const error = await peer.send("x".repeat(1 << 16)).catch((error) => error);
    if (error) return [error.code, sent];
  }
  return ["no error", 2000];
}

const Base = durableIngest<Message, unknown, State, unknown>(schema, {
  ack: true,
  replies: new JsonSerializationSchema(Types.GENERIC),
  maxMessageBytes: 100,
  batch: { maxRecords: 5 },
  origin: "https://friend.example",
  tags: (request) => [new URL(request.url).pathname.slice(1) + (request.headers.get("sender") ?? "")],
  async sink(records, { tags: [topic] }, peer) {
    await sleep(1);
    if (records.some(({ text }) => text === "fail")) throw new Error("injected");
    note(topic, ...records.map(({ n }) => n));
    for (const { n, text } of records) {
      if (text === "echo") await peer.send(n);
      if (text === "flood") note(`${topic}-flooded`, await flood(peer));
    }
  },
  async onError(error, { tags: [topic] }) {
    if (topic.startsWith("strict")) throw error;
    if (topic.startsWith("slow")) await sleep(2100);
    note(`${topic}-rejected`, [error.index, error.offset]);
  },
});

export class Ingest extends Base {
  readonly #state: State;
  readonly #life = crypto.randomUUID();

  constructor(state: State, env: unknown) {
    super(state, env);
    this.#state = state;
  }

  /** A POST shows the instance and its first socket's attachment, and replaces that with its body. */
  override async fetch(request: Request): Promise<Response> {
    if (request.method !== "POST") return super.fetch(request);
    const [socket] = this.#state.getWebSockets();
    const shown = { life: this.#life, attachment: socket?.deserializeAttachment() };
    const body = await request.text();
    if (body) socket.serializeAttachment(JSON.parse(body));
    return Response.json(shown);
  }
}

export default {
  fetch: (request: Request, env: { INGEST: Namespace }) =>
    answerNotes(request) ?? env.INGEST.getByName(new URL(request.url).pathname.slice(1)).fetch(request),
};
