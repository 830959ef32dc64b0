import { DeserializationError } from "../../errors.ts";
import type { Finder } from "../../framing/finder.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import type { Row } from "../../types/row.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { DatumFinder } from "./datum_finder.ts";
import { DatumDecoder } from "./decoder.ts";
import { rowTypeOf } from "./natural_type.ts";
import type { AvroSchema } from "./node.ts";
import { parseSchema } from "./parse.ts";
import { withGuess } from "./prefixes.ts";

/** The options of every Avro schema that takes a type. */
export interface AvroReaderOptions<T> extends SchemaOptions<T> {
  /**
   * An Avro schema that the writer's is resolved to, for its aliases, defaults and enum defaults. The type then
   * describes this schema's values.
   */
  readonly readerSchema?: AvroSchema;
}

/** Options for {@link AvroDeserializationSchema}. */
export interface AvroSchemaOptions<T> extends AvroReaderOptions<T> {
  /** The Avro schema that wrote the datums. */
  readonly schema: AvroSchema;
}

/**
 * Reads one bare Avro datum a message. On Workers, it is fastest when constructed at module level.
 */
export class AvroDeserializationSchema<T> extends FormatSchema<T> {
  readonly #decoder: DatumDecoder;

  /** Throws a TypeError, which names the field, if no datum of the schema could fit the type. */
  constructor(type: TypeLike<T>, options: AvroSchemaOptions<NoInfer<T>>) {
    super(type, options);
    const { schema, readerSchema } = options;
    const reader = readerSchema ? parseSchema(readerSchema) : undefined;
    try {
      this.#decoder = new DatumDecoder(parseSchema(schema), reader, super.getProducedType()).checkFit();
    } catch (error) {
      throw error instanceof DeserializationError
        ? new TypeError(`Cannot make the schema: ${error.reason}`)
        : error;
    }
  }

  /** @internal */
  protected override createFinder(maxMessageBytes: number): Finder | undefined {
    const { decodeFrame, emit } = AvroDeserializationSchema.prototype;
    const onlyDecodes = this.decodeFrame === decodeFrame && this.emit === emit &&
      !validatorOf(super.getProducedType());
    return onlyDecodes && this.#decoder.isFast ? new DatumFinder(this.#decoder, maxMessageBytes) : undefined;
  }

  /** Emits the datum's value. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    let value;
    try {
      value = this.#decoder.decode(frame);
    } catch (error) {
      throw withGuess(error, frame);
    }
    return this.emit(value, out);
  }
}

/** Options for {@link AvroRowDeserializationSchema}. */
export interface AvroRowOptions<Fields> extends SchemaOptions<Row<Fields>> {
  /** The Avro schema that wrote the datums, if it is another version of the rows' own. */
  readonly writerSchema?: AvroSchema;
}

/** Reads one bare Avro datum a message, as a `Row` of the record's fields. `Fields` is taken on trust. */
export class AvroRowDeserializationSchema<Fields = Record<string, unknown>>
  extends AvroDeserializationSchema<Row<Fields>> {
  /** Takes a record's schema. */
  constructor(avroSchema: AvroSchema, { writerSchema, isEndOfStream }: AvroRowOptions<NoInfer<Fields>> = {}) {
    const readerSchema = writerSchema && avroSchema;
    super(avroRowType<Fields>(avroSchema), {
      schema: writerSchema ?? avroSchema,
      readerSchema,
      isEndOfStream,
    });
  }
}

/** The row type of a record's schema, for reading rows from a file or a registry, or for writing them. */
export function avroRowType<Fields = Record<string, unknown>>(
  avroSchema: AvroSchema,
): TypeInformation<Row<Fields>> {
  return rowTypeOf(parseSchema(avroSchema)) as TypeInformation<Row<Fields>>;
}
