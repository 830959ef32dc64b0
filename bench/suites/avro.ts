import avsc from "avsc";
import { Buffer } from "node:buffer";
import {
  AvroDeserializationSchema,
  AvroFileDeserializationSchema,
  readAvroHeader,
} from "../../adapters/avro/mod.ts";
import { decode, type DeserializationSchema, Framing, type StreamOptions, Types } from "../../mod.ts";
import { joinBytes } from "../../src/bytes/join.ts";
import { type Contest, type Contestant, repeatTo, streamOf, suite, type Workload } from "../workload.ts";
import { orders, readings, type Sample } from "./avro/samples.ts";

const FLOOR = 1.5;
const FLOOR_AT_REQUEST_TIME = 1;
const CORPUS_BYTES = 8e6;
const lengthPrefixed = Framing.lengthPrefixed();
/** avsc makes instances of classes of its own. */
const normalize = (record: unknown) => structuredClone(record);

function batches(
  input: Uint8Array,
  schema: DeserializationSchema<unknown>,
  options?: StreamOptions<unknown>,
): Contestant {
  return async (consume) => {
    for await (const batch of decode(streamOf(input), schema, options).batches()) {
      for (const record of batch) consume(record);
    }
  };
}

/** The fastest way to use avsc on a stream: it decodes in place, and no message is cut out. */
function avscLoop(input: Uint8Array, type: avsc.Type): Contestant {
  return async (consume) => {
    let rest = Buffer.alloc(0);
    for await (const chunk of streamOf(input)) {
      const bytes = Buffer.concat([rest, chunk]);
      let at = 0;
      for (
        let end;
        at + 4 <= bytes.length && (end = at + 4 + bytes.readUInt32BE(at)) <= bytes.length;
        at = end
      ) {
        const { value, offset } = type.decode(bytes, at + 4);
        if (offset !== end) throw new Error("The datum does not fill its message");
        consume(value);
      }
      rest = bytes.subarray(at);
    }
  };
}

/** Both libraries generate their code here, at startup, which is the only time that Workers allow it. */
function workloadsOf(sample: Sample): Workload[] {
  const peer = avsc.Type.forSchema(sample.schema as avsc.Schema);
  const construct = () => new AvroDeserializationSchema(sample.type, { schema: sample.schema });
  const schema = construct();
  const messages = () => Array.from({ length: sample.count }, (_, i) => peer.toBuffer(sample.record(i)));

  function streamed(subject: DeserializationSchema<unknown>, floor?: number): Contest {
    const input = joinBytes(messages().flatMap(lengthPrefixed.createWriter!().write));
    return {
      contestants: {
        "batches()": batches(input, subject, { framing: lengthPrefixed }),
        avsc: avscLoop(input, peer),
      },
      ratios: [{ subject: "batches()", peer: "avsc", floor }],
      normalize,
    };
  }

  function oneByOne(): Contest {
    const all = messages();
    return {
      contestants: {
        "deserialize()": (consume) => all.forEach((message) => consume(schema.deserialize(message))),
        "avsc fromBuffer()": (consume) => all.forEach((message) => consume(peer.fromBuffer(message))),
      },
      ratios: [{ subject: "deserialize()", peer: "avsc fromBuffer()" }],
      normalize,
    };
  }

  return [
    { name: `${sample.name}, a stream of datums`, prepare: () => streamed(schema, FLOOR) },
    { name: `${sample.name}, a call a datum`, prepare: oneByOne },
    // avsc cannot take a schema in a request at all, so it keeps its code from startup.
    {
      name: `${sample.name}, schema at request time`,
      only: "workerd",
      prepare: () => streamed(construct(), FLOOR_AT_REQUEST_TIME),
    },
  ];
}

function airlineContainer(file: Uint8Array): Contest {
  const { length } = readAvroHeader(file)!;
  const input = joinBytes([file.subarray(0, length), repeatTo(file.subarray(length), CORPUS_BYTES)]);
  const blockDecoder: Contestant = (consume) =>
    new Promise((resolve, reject) => {
      const decoder = new avsc.streams.BlockDecoder().on("data", consume).on("end", resolve).on(
        "error",
        reject,
      );
      for (let at = 0; at < input.length; at += 1 << 16) decoder.write(input.subarray(at, at + (1 << 16)));
      decoder.end();
    });
  return {
    contestants: {
      "batches()": batches(input, new AvroFileDeserializationSchema(Types.GENERIC)),
      "avsc BlockDecoder": blockDecoder,
    },
    ratios: [{ subject: "batches()", peer: "avsc BlockDecoder" }],
    normalize,
  };
}

export default suite([
  ...workloadsOf(orders),
  ...workloadsOf(readings),
  {
    name: "airline container, 80 fields",
    corpus: "avro/real/airlineStats_data_2014-01-01.avro",
    only: "deno",
    prepare: airlineContainer,
  },
]);
