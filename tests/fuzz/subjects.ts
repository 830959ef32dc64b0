// The usual kinds of subject: an input that is one message, a stream, or the text of one value.
import {
  decode,
  type DeserializationSchema,
  type RecordStream,
  type StreamOptions,
  type TypeInformation,
} from "../../mod.ts";
import { FormatSchema } from "../../src/schema/format_schema.ts";
import { onScale, Scale } from "../../src/weight.ts";
import { textParser } from "../../src/types/from_text.ts";
import { orThrow } from "../../src/types/mismatch.ts";
import { frameOf } from "../portable/json/decoding.ts";
import { withoutFastAvro } from "../support/fast_avro.ts";
import { withoutKernel } from "../support/kernel.ts";
import { cut, drain, text } from "../support/streams.ts";
import { withoutGeneration } from "./generation.ts";
import { assertFits, assertSame, difference, outcomeOf, refusal } from "./oracles.ts";
import type { Random } from "./random.ts";
import type { Outcome, Subject } from "./subject.ts";

type Schema = DeserializationSchema<unknown>;

interface Plan extends Omit<Subject, "check"> {
  /** Called twice: as usual, and with no generated code and no kernel. */
  schema(): Schema;
  /** The records' type, where it is not the schema's. */
  readonly type?: TypeInformation;
  /** A further oracle. */
  also?(input: Uint8Array, outcome: Outcome): void;
}

/** Reads one input. `otherwise` asks for its bytes to be laid out in another way. */
type Reading = (schema: Schema, otherwise: boolean) => Promise<Outcome>;

/**
 * Returns what reads an input as usual, and again laid out otherwise on the plain decoder. Only if the two differ
 * does a third reading show which of the changes did it.
 */
function comparer(plan: Plan, layoutMatters: string): (read: Reading) => Promise<Outcome> {
  const usual = plan.schema();
  let plain: Schema;
  async function readPlainly(read: Reading): Promise<Outcome> {
    using _generation = withoutGeneration();
    using _kernel = withoutKernel();
    using _avro = withoutFastAvro();
    return await read(plain ??= plan.schema(), true);
  }
  return async (read) => {
    const [first, second] = [await read(usual, false), await readPlainly(read)];
    if (difference(first, second)) {
      assertSame(layoutMatters, first, await read(usual, true));
      assertSame("the fast and plain decoders disagree", first, second);
    }
    assertFits(plan.type ?? usual.getProducedType(), first.records);
    return first;
  };
}

/** Bytes that would complete much that is cut short. */
const FOLLOWING = ['"}]}', "1}", "]", "e", "l}", " ", "\x01".repeat(8), "\x02\x02", "\u0800"];

export async function readMessage(schema: Schema, message: Uint8Array, following = ""): Promise<Outcome> {
  const records: unknown[] = [];
  try {
    const decode = FormatSchema.decoderOf(schema);
    await onScale(
      new Scale(),
      () => decode(frameOf(message, following), { collect: (r) => records.push(r) }),
    );
  } catch (thrown) {
    return { records, errors: [refusal(thrown)] };
  }
  return { records, errors: [] };
}

/** The input is one message, among others in a stream's buffer. */
export function message(plan: Plan): Subject {
  const compare = comparer(plan, "the bytes after the message change the outcome");
  async function check(input: Uint8Array, random: Random): Promise<Outcome> {
    const following = random.pick(FOLLOWING);
    const outcome = await compare((schema, otherwise) =>
      readMessage(schema, input, otherwise ? following : "")
    );
    plan.also?.(input, outcome);
    return outcome;
  }
  return { ...plan, check };
}

interface StreamPlan extends Plan {
  readonly options?: StreamOptions<unknown>;
  /** In place of `decode`. */
  open?(chunks: Uint8Array[], schema: Schema, options: StreamOptions<unknown>): RecordStream<unknown>;
}

/** The input is a stream, whose bad messages are set aside. */
export function stream(plan: StreamPlan): Subject {
  const { open = decode } = plan;
  const compare = comparer(plan, "another chunking changes the outcome");
  function reading(input: Uint8Array, random: Random, maxMessageBytes?: number): Reading {
    // Only a short input comes byte by byte, which is slow.
    const most = Math.max(random.pick([1, 4, 16, 64, input.length]), input.length >> 7);
    const chunks = cut(input, random.size(most), random.size(most), random.size(most));
    return async (schema, otherwise) => {
      const errors: unknown[] = [];
      const options = { ...plan.options, maxMessageBytes, onError: errors.push.bind(errors) };
      const { records: entries, error } = await drain(
        open(otherwise ? chunks : [input], schema, options).entries(),
      );
      if (error) errors.push(error);
      return { records: entries.map((entry) => entry.record), errors: errors.map(refusal), entries };
    };
  }
  async function check(input: Uint8Array, random: Random): Promise<Outcome> {
    if (random.oneIn(4)) await compare(reading(input, random, random.size(100)));
    const outcome = await compare(reading(input, random));
    plan.also?.(input, outcome);
    return outcome;
  }
  return { ...plan, check };
}

/** The input is the text of one value, as every text format reads it. `also` sees each that is accepted. */
export function scalar(
  type: TypeInformation,
  seeds: Subject["seeds"],
  words: Subject["words"],
  also: (text: string, value: unknown) => void,
): Subject {
  const parse = textParser(type)!;
  function check(input: Uint8Array): Outcome {
    const outcome = outcomeOf(() => orThrow(parse(text(input))));
    assertFits(type, outcome.records);
    for (const value of outcome.records) also(text(input), value);
    return outcome;
  }
  return { name: String(type), seeds, words, check };
}
