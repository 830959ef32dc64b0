import type { TypeInformation } from "../../../mod.ts";
import { clip } from "../../../src/errors.ts";
import {
  type AvroFileSerializationOptions,
  AvroFileSerializationSchema,
  avroSchemaOf,
} from "../../avro/mod.ts";
import { asUsage } from "../arguments.ts";
import { withAvroNames } from "../avro_names.ts";
import { metadataOf } from "../avro_type.ts";
import { FORMATS } from "../formats.ts";
import { infer, inferFromValues } from "../infer/infer.ts";
import type { Source } from "../source.ts";
import { type Adapt, type Target, throughJson, type Writing } from "./target.ts";

type Options = Omit<AvroFileSerializationOptions, "schema">;

const TIME = /time(stamp)?-micros/;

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
    if (given.isStored) return writing(recordType, { ...options, schema: input.avroSchema });
    const derived = derivedSchemaOf(recordType);
    if (derived) {
      const looks = TIME.test(derived) && !options.timeUnit && input.isFile;
      const isFine = looks && (await inferFromValues(source, "survey")).hasNanoseconds;
      return isFine ? withFineTimes(source, recordType, options) : writing(recordType, options);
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
  if (!derivedSchemaOf(type)) return byWayOfJson(source, options);
  return hasNanoseconds ? withFineTimes(source, type, options) : writing(type, options);
}

/** For records whose type leaves a part open, such as the `source` of a change. */
async function byWayOfJson(source: Source, options: Options): Promise<Writing> {
  const { recordType } = source;
  const { type, hasNanoseconds } = await inferFromValues(source, "survey", throughJson(recordType));
  const adapt = throughJson(recordType, type);
  return {
    ...hasNanoseconds ? await withFineTimes(source, type, options, adapt) : writing(type, options),
    adapt,
  };
}

/** Avro's nanoseconds hold no time of day and end in 2262, so .NET's and SQL Server's times may have to be text. */
async function withFineTimes(
  source: Source,
  type: TypeInformation,
  options: Options,
  adapt: Adapt = (record) => record,
): Promise<Writing> {
  const inNanoseconds = writing(type, { timeUnit: "ns", ...options });
  if (options.timeUnit) return inNanoseconds;
  for await (const batch of source.batches("survey")) {
    try {
      for (const record of batch) inNanoseconds.schema.serialize(adapt(record));
    } catch {
      return writing(type, options, (_, part) => TIME.test(Object(part).logicalType) ? "string" : part);
    }
  }
  return inNanoseconds;
}

/** `respell` may change each part of the derived schema. */
function writing(
  type: TypeInformation,
  options: Options & { schema?: string },
  respell?: (key: string, part: unknown) => unknown,
): Writing {
  const renamed = new Set<string>();
  const named = withAvroNames(
    type,
    (name, replacement) => !!renamed.add(`"${clip(name)}" is ${clip(replacement)}`),
  );
  const schema = options.schema ?? asUsage(() => JSON.stringify(avroSchemaOf(named, options), respell));
  const metadata = metadataOf(type, schema);
  return {
    schema: asUsage(() => new AvroFileSerializationSchema(named, { ...options, schema, metadata })),
    notes: () => [
      ...renamed.size > 0 ? [`to be valid names in Avro, ${clip([...renamed].join(", "), 500)}`] : [],
      ...respell ? ["times are written as text, since Avro's own types cannot hold them all"] : [],
    ],
  };
}
