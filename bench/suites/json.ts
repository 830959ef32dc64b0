import {
  decode,
  DeserializationStream,
  Framing,
  JsonDeserializationSchema,
  type StreamOptions,
} from "../../mod.ts";
import {
  type Contest,
  type Contestant,
  floorOn,
  repeatTo,
  streamOf,
  suite,
  type Workload,
} from "../workload.ts";
import { accessLog, chatChunk, githubEvent, ZodEvent } from "./json/corpus.ts";
import { effectOrders } from "./json/effect.ts";
import { checkOrder, orderLines, orderType, type Spelling, ZodOrder } from "./json/orders.ts";
import { handWrittenLoop, handWrittenSse, threeStreams, wholeArray } from "./json/peers.ts";
import { valueKinds } from "./json/values.ts";

type Schema = JsonDeserializationSchema<unknown>;

const RECORDS = 100_000;
const CORPUS_BYTES = 32e6;
const orders = new JsonDeserializationSchema(orderType()) as Schema;
const zodOrders = new JsonDeserializationSchema(ZodOrder) as Schema;
const zodEvents = new JsonDeserializationSchema(ZodEvent) as Schema;
const parseWithZod = (value: unknown) => ZodOrder.parse(value);
// Zod compiles on first use, which Workers allow only now.
ZodOrder.safeParse({});
ZodEvent.safeParse({ actor: {}, repo: {} });

function batches(input: Uint8Array, schema: Schema, options?: StreamOptions<unknown>): Contestant {
  return async (consume) => {
    for await (const batch of decode(streamOf(input), schema, options).batches()) {
      for (const record of batch) consume(record);
    }
  };
}

function againstLoop(input: Uint8Array, schema: Schema, check: typeof checkOrder, floor?: number): Contest {
  return {
    contestants: {
      "batches()": batches(input, schema),
      "hand-written loop": (consume) => handWrittenLoop(streamOf(input), check, consume),
    },
    ratios: [{ subject: "batches()", peer: "hand-written loop", floor }],
  };
}

/** The peer keeps the fields that nobody asked for, so they are dropped before the results are compared. */
function wantedFields(schema: Schema): Contest["normalize"] {
  return (record, contestant) => {
    if (!contestant.startsWith("hand-written")) return record;
    return (schema.getProducedType()["~standard"].validate(record) as { value: unknown }).value;
  };
}

function spelled(name: string, spelling: Spelling, floor: number): Workload {
  return { name, prepare: () => againstLoop(orderLines(RECORDS, spelling), orders, checkOrder, floor) };
}

function realLines(
  name: string,
  corpus: string,
  peer: { schema: unknown; check: typeof checkOrder },
  floor: number,
) {
  const schema = peer.schema as Schema;
  const prepare = (file: Uint8Array) => ({
    ...againstLoop(repeatTo(file, CORPUS_BYTES), schema, peer.check, floor),
    normalize: wantedFields(schema),
  });
  return { name, corpus, prepare };
}

/** The recording's first events, without its end marker. */
function chatEvents(file: Uint8Array, count?: number): Uint8Array {
  const events = new TextDecoder().decode(file).split(/(?<=\n\n)/).filter((event) =>
    !event.includes("[DONE]")
  );
  return new TextEncoder().encode(events.slice(0, count).join(""));
}

function chat(input: Uint8Array, streams: number, floor?: number): Contest {
  const schema = chatChunk.schema as Schema;
  const repeated = (run: Contestant): Contestant => async (consume) => {
    for (let i = 0; i < streams; i++) await run(consume);
  };
  return {
    contestants: {
      "batches()": repeated(batches(input, schema, { framing: Framing.sse() })),
      "hand-written loop": repeated((consume) => handWrittenSse(streamOf(input), chatChunk.check, consume)),
    },
    ratios: [{ subject: "batches()", peer: "hand-written loop", floor }],
    normalize: wantedFields(schema),
  };
}

export default suite([
  {
    name: "Small flat records",
    prepare() {
      const input = orderLines(RECORDS);
      const { contestants, ratios } = againstLoop(input, orders, checkOrder, floorOn(2.6, 2));
      const piped: Contestant = async (consume) => {
        for await (const record of streamOf(input).pipeThrough(new DeserializationStream(orders))) {
          consume(record);
        }
      };
      return {
        contestants: { ...contestants, "for await": piped },
        ratios: [...ratios, { subject: "for await", peer: "hand-written loop", floor: floorOn(2.2, 1.6) }],
      };
    },
  },
  realLines("Access log", "ndjson/apache-access-log.ndjson", accessLog, floorOn(1.65, 1.4)),
  realLines("GitHub events, six fields", "ndjson/github-events.ndjson", githubEvent, floorOn(4.3, 5.4)),
  {
    name: "OpenAI chat stream, four fields",
    corpus: "sse/llm/openai-chat-long.sse",
    prepare: (file) => chat(repeatTo(chatEvents(file), CORPUS_BYTES), 1, floorOn(3, 4.3)),
  },
  spelled("Spaces after separators", "spaced", 1.6),
  spelled("Keys in changing order", "shuffled", 2),
  spelled("Non-ASCII text and escapes", "rich", 2),
  {
    name: "Records in one array",
    prepare() {
      const lines = new TextDecoder().decode(orderLines(RECORDS)).trimEnd();
      const input = new TextEncoder().encode(`[${lines.replaceAll("\n", ",")}]`);
      return {
        contestants: {
          "batches()": batches(input, orders, { framing: Framing.json() }),
          "one JSON.parse": (consume) => wholeArray(streamOf(input), checkOrder, consume),
        },
        ratios: [{ subject: "batches()", peer: "one JSON.parse", floor: 1.5 }],
      };
    },
  },
  ...valueKinds.map(({ name, schema, accept, lines, floor }) => ({
    name: `Records with ${name}`,
    prepare: () => againstLoop(lines(), schema as Schema, accept, floor),
  })),
  {
    name: "Schema made at request time",
    only: "workerd",
    prepare: () =>
      againstLoop(
        orderLines(RECORDS),
        new JsonDeserializationSchema(orderType()) as Schema,
        checkOrder,
        1.35,
      ),
  },
  {
    name: "2,000 streams of 20 events",
    corpus: "sse/llm/openai-chat-long.sse",
    prepare: (file) => chat(chatEvents(file, 20), 2000, 1),
  },
  {
    name: "Zod on flat records",
    prepare: () => againstLoop(orderLines(RECORDS), zodOrders, parseWithZod, floorOn(1.7, 1.2)),
  },
  {
    name: "Zod on GitHub events",
    corpus: "ndjson/github-events.ndjson",
    prepare: (file) =>
      againstLoop(repeatTo(file, CORPUS_BYTES), zodEvents, (value) => ZodEvent.parse(value), floorOn(3.5, 4)),
  },
  {
    name: "Single messages",
    prepare() {
      const lines = new TextDecoder().decode(orderLines(RECORDS / 4)).trimEnd().split("\n");
      const messages = lines.map((line) => new TextEncoder().encode(line));
      const decoder = new TextDecoder();
      return {
        contestants: {
          "deserialize": (consume) => messages.forEach((message) => consume(orders.deserialize(message))),
          "JSON.parse": (consume) =>
            messages.forEach((message) => consume(checkOrder(JSON.parse(decoder.decode(message))))),
        },
        ratios: [{ subject: "deserialize", peer: "JSON.parse" }],
      };
    },
  },
  {
    name: "Other libraries on flat records",
    prepare() {
      const input = orderLines(RECORDS / 4);
      return {
        contestants: {
          "Types": batches(input, orders),
          "three streams and Zod": (consume) => threeStreams(streamOf(input), parseWithZod, consume),
          "Effect's NDJSON stream": (consume) => effectOrders(streamOf(input), consume),
        },
        ratios: [
          { subject: "Types", peer: "three streams and Zod" },
          { subject: "Types", peer: "Effect's NDJSON stream" },
        ],
      };
    },
  },
]);
