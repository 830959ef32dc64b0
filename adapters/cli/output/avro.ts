import type { TypeInformation } from "../../../mod.ts";
import { clip } from "../../../src/errors.ts";
import {
  type AvroFileSerializationOptions,
  AvroFileSerializationSchema,
  avroSchemaOf,
} from "../../avro/mod.ts";
import { asUsage } from "../arguments.ts";
import { withAvroNames } from "../avro_names.ts";
import { FORMATS } from "../formats.ts";
import { infer, inferFromValues } from "../infer/infer.ts";
import type { Source } from "../source.ts";
import { type Target, throughJson, type Writing } from "./target.ts";

type Options = AvroFileSerializationOptions;

export const avro: Target = {
  options: ["codec", "name", "timeUnit", "blockBytes"] satisfies (keyof Options)[],
  isBinary: true,

  /** A container opens with its schema. Where nothing gives one, a first pass finds it. */
  async prepare(source, options: Options) {
    const { given, recordType, format, input } = source;
    const withSchema = (schema: string) => ({
      schema: asUsage(() => new AvroFileSerializationSchema(recordType, { ...options, schema })),
    });
    const typesRecords = !FORMATS[format].givesChanges && format !== "protobuf";
    if (typesRecords && given.avroSchema) return withSchema(given.avroSchema);
    const derived = derivedSchemaOf(recordType);
    if (derived) {
      const looks = derived.includes("timestamp-micros") && !options.timeUnit && input.isFile;
      return writing(recordType, options, looks && (await inferFromValues(source, "survey")).hasNanoseconds);
    }
    if (input.avroSchema) return withSchema(input.avroSchema);
    return typesRecords && !given.type ? withInferredType(source, options) : byWayOfJson(source, options);
  },

  hintFor: (message) =>
    /timestamp-micros.*more precise/.test(message) ? " (or here: --to-option timeUnit=ns)" : undefined,
};

function derivedSchemaOf(type: TypeInformation): string | undefined {
  try {
    return JSON.stringify(avroSchemaOf(withAvroNames(type, () => true)));
  } catch {
    return undefined;
  }
}

async function withInferredType(source: Source, options: Options): Promise<Writing> {
  const { type, hasNanoseconds, records } = await infer(source, "survey");
  if (records > 0) source.given = { type };
  return derivedSchemaOf(type) ? writing(type, options, hasNanoseconds) : byWayOfJson(source, options);
}

/** For records whose type leaves a part open, such as the `source` of a change. */
async function byWayOfJson(source: Source, options: Options): Promise<Writing> {
  const { recordType } = source;
  const { type, hasNanoseconds } = await inferFromValues(source, "survey", throughJson(recordType));
  return { ...writing(type, options, hasNanoseconds), adapt: throughJson(recordType, type) };
}

function writing(type: TypeInformation, options: Options, hasNanoseconds?: boolean): Writing {
  const renamed = new Set<string>();
  const named = withAvroNames(
    type,
    (name, replacement) => !!renamed.add(`"${clip(name)}" is ${clip(replacement)}`),
  );
  const timeUnit = hasNanoseconds ? "ns" : undefined;
  return {
    schema: asUsage(() => new AvroFileSerializationSchema(named, { timeUnit, ...options })),
    notes: () =>
      renamed.size === 0 ? [] : [`to be valid names in Avro, ${clip([...renamed].join(", "), 500)}`],
  };
}
