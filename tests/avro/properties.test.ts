// Random schemas and values against avsc. It compiles each schema, so this cannot run in a Worker's request;
// the stock that does run there is checked beside the plain and generated decoders.
import { assert, assertEquals, assertInstanceOf } from "@std/assert";
import avsc from "avsc";
import * as fc from "fast-check";
import { Buffer } from "node:buffer";
import { AvroFileDeserializationSchema, AvroSerializationSchema } from "../../adapters/avro/mod.ts";
import { DeserializationError, type TypeInformation, Types } from "../../mod.ts";
import { DatumDecoder } from "../../src/formats/avro/decoder.ts";
import { parseSchema } from "../../src/formats/avro/parse.ts";
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { Frame } from "../../src/framing/frame.ts";
import { withoutGeneration } from "../fuzz/generation.ts";
import { concat, cut, read } from "../support/streams.ts";
import { Sampler } from "./samples.ts";

const SEED = 1_311;
const exactLong = avsc.types.LongType.__with({
  fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
  toBuffer: (value: bigint) => Buffer.from(BigInt64Array.of(value).buffer),
  fromJSON: BigInt,
  toJSON: String,
  isValid: (value: unknown) => typeof value === "bigint",
  compare: (a: bigint, b: bigint) => Number(a - b),
});

function peerOf(schema: unknown, longBits: number): avsc.Type {
  return avsc.Type.forSchema(schema as avsc.Schema, {
    wrapUnions: true,
    registry: longBits === 64 ? { long: exactLong } : {},
  });
}

function check(
  numRuns: number,
  property: (random: fc.GeneratorValue) => void | Promise<void>,
): Promise<void> {
  const random = fc.noBias(fc.gen());
  return fc.assert(fc.asyncProperty(random, async (each) => await property(each)), {
    seed: SEED,
    numRuns,
    endOnFailure: true,
  });
}

function decoderOf(type: TypeInformation, writer: unknown, reader?: unknown): DatumDecoder {
  return new DatumDecoder(
    parseSchema(writer as object),
    reader ? parseSchema(reader as object) : undefined,
    type,
  );
}

/** `after` lies in the buffer behind the datum, as the next message would. */
function frameOf(datum: Uint8Array, after = new Uint8Array()): Frame {
  const buffer = new ByteBuffer();
  buffer.append(concat(datum, after));
  return new Frame(buffer, 0, datum.length);
}

const keyOrder = (value: unknown) => JSON.stringify(value, (_, each) => typeof each === "bigint" ? 0 : each);

/** Code is generated for every schema but a lone scalar or map, and it must not have given up. */
function decodeBoth(decoder: DatumDecoder, datum: Uint8Array): unknown {
  const plain = decoder.decodePlain(frameOf(datum));
  if (["record", "array", "union", "enum"].includes(decoder.writer.type)) {
    const generated = decoder.decodeFast(frameOf(datum));
    assertEquals(generated, plain);
    assertEquals(keyOrder(generated), keyOrder(plain));
  }
  return plain;
}

/** One of avsc's values as `GENERIC` would give it. */
function unwrapped(type: avsc.Type, value: unknown): unknown {
  if (value === null) return null;
  if (value instanceof Uint8Array) return new Uint8Array(value);
  const entries = Object.entries(value as object);
  if (type instanceof avsc.types.WrappedUnionType) {
    return unwrapped(type.types.find((branch) => branch.branchName === entries[0][0])!, entries[0][1]);
  }
  if (type instanceof avsc.types.ArrayType) return entries.map(([, item]) => unwrapped(type.itemsType, item));
  if (type instanceof avsc.types.MapType) {
    return Object.fromEntries(
      entries.map(([key, item]) => [key, unwrapped(type.valuesType as avsc.Type, item)]),
    );
  }
  if (!(type instanceof avsc.types.RecordType)) return value;
  return Object.fromEntries(entries.map(([key, item]) => [key, unwrapped(type.field(key).type, item)]));
}

Deno.test("what avsc writes is read exactly, with a type and without", () =>
  check(400, (random) => {
    const sample = new Sampler(random, 64).sample();
    const peer = peerOf(sample.schema, 64);
    const [typed, generic] = [sample.type, Types.GENERIC].map((type) =>
      decoderOf(type, sample.schema).checkFit()
    );
    for (const value of [sample.value(), sample.value(), sample.value()]) {
      const datum = peer.toBuffer(value.avsc);
      assertEquals(decodeBoth(typed, datum), value.typed);
      assertEquals(decodeBoth(generic, datum), value.generic);
    }
  }));

Deno.test("what avsc writes is read exactly where no code can be generated, also once the stock has run out", async () => {
  const readers = { stock: 0, plain: 0 };
  await check(600, (random) => {
    const sample = new Sampler(random, 64).sample();
    const value = sample.value();
    const frame = frameOf(peerOf(sample.schema, 64).toBuffer(value.avsc));
    using _ = withoutGeneration();
    const decoder = decoderOf(sample.type, sample.schema);
    assertEquals(decoder.isFast ? decoder.decodeFast(frame) : decoder.decode(frame), value.typed);
    readers[decoder.isFast ? "stock" : "plain"]++;
  });
  assert(readers.stock > 100 && readers.plain > 100, JSON.stringify(readers));
});

Deno.test("what is written is avsc's bytes, or where a union leaves a choice, the same value", () =>
  check(400, (random) => {
    const sample = new Sampler(random, 64).sample();
    const peer = peerOf(sample.schema, 64);
    const value = sample.value();
    const schema = sample.schema as object;
    for (const [type, given] of [[sample.type, value.typed], [Types.GENERIC, value.generic]] as const) {
      const datum = new AvroSerializationSchema(type, { schema }).serialize(given);
      if (!String(sample.type).includes("GENERIC")) {
        assertEquals(datum, new Uint8Array(peer.toBuffer(value.avsc)));
      }
      const rewritten = peer.toBuffer(peer.fromBuffer(Buffer.from(datum)));
      assertEquals(decodeBoth(decoderOf(Types.GENERIC, schema), rewritten), value.generic);
    }
  }));

Deno.test("a later schema resolves as it does in avsc", () =>
  check(400, (random) => {
    const sample = new Sampler(random, 52).sample();
    const later = sample.evolve();
    const [writer, reader] = [sample.schema, later].map((schema) => peerOf(schema, 52));
    const resolver = reader.createResolver(writer);
    const decoder = decoderOf(Types.GENERIC, sample.schema, later).checkFit();
    for (const value of [sample.value(), sample.value()]) {
      const datum = writer.toBuffer(value.avsc);
      assertEquals(decodeBoth(decoder, datum), unwrapped(reader, reader.fromBuffer(datum, resolver)));
    }
  }));

Deno.test("a damaged datum has one outcome, from either decoder and whatever follows it", async () => {
  const outcomes = { values: 0, errors: 0 };
  await check(300, (random) => {
    const sample = new Sampler(random, 64).sample();
    const decoder = decoderOf(sample.type, sample.schema);
    const datum = [...peerOf(sample.schema, 64).toBuffer(sample.value().avsc)];
    const outcome = (decode: () => unknown) => {
      try {
        return { value: decode() };
      } catch (error) {
        assertInstanceOf(error, DeserializationError);
        return { error: error.message };
      }
    };
    for (let i = 0; i < 10; i++) {
      const inserted = random(fc.uint8Array, { maxLength: 2 });
      const damaged = Uint8Array.from(
        datum.toSpliced(random(fc.nat, datum.length), random(fc.nat, 2), ...inserted),
      );
      const expected = outcome(() => decoder.decodePlain(frameOf(damaged)));
      assertEquals(outcome(() => decoder.decode(frameOf(damaged, random(fc.uint8Array)))), expected);
      outcomes[expected.error ? "errors" : "values"]++;
    }
  });
  assert(outcomes.values > 300 && outcomes.errors > 300, JSON.stringify(outcomes));
});

Deno.test("containers that avsc writes are read exactly, however they are cut", () =>
  check(60, async (random) => {
    const sample = new Sampler(random, 52).sample();
    // A stream of Node's cannot carry a null, so each value goes in a record.
    const schema = {
      type: "record",
      name: "Wrapper",
      fields: [{ name: "value", type: sample.schema }, { name: "n", type: "int" }],
    };
    const values = Array.from({ length: 1 + random(fc.nat, 20) }, () => sample.value());
    const codec = random(fc.boolean) ? "deflate" : "null";
    const encoder = new avsc.streams.BlockEncoder(peerOf(schema, 52), { codec, blockSize: 64 });
    values.forEach((value, n) => encoder.write({ value: value.avsc, n }));
    const file = concat(...await encoder.end().toArray());
    const { records, error } = await read(
      cut(file, 1 + random(fc.nat, 200)),
      new AvroFileDeserializationSchema(Types.POJO({ value: sample.type })),
    );
    assertEquals([records, error], [values.map((value) => ({ value: value.typed })), undefined]);
  }));
