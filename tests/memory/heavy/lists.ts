// For each format, a message that is a list of copies of one item.
import {
  AvroDeserializationSchema,
  avroSchemaOf,
  AvroSerializationSchema,
} from "../../../adapters/avro/mod.ts";
import { DebeziumJsonDeserializationSchema } from "../../../adapters/cdc/mod.ts";
import {
  CsvDeserializationSchema,
  CsvSerializationSchema,
  type DeserializationSchema,
  JsonDeserializationSchema,
  JsonSerializationSchema,
  type TypeInformation,
  Types,
} from "../../../mod.ts";
import { TypeInformationSerializationSchema } from "../../../src/formats/flink/mod.ts";
import {
  MessagePackDeserializationSchema,
  MessagePackSerializationSchema,
} from "../../../src/formats/msgpack/mod.ts";
import { long } from "../../portable/avro/building.ts";
import { concat, hex, text } from "../../support/streams.ts";
import { copies } from "../inputs.ts";

const { GENERIC, INT, LIST, POJO } = Types;

export interface List {
  readonly schema: DeserializationSchema<unknown>;
  message(count: number): Uint8Array;
}

/** Throws a TypeError if the format cannot hold the type. `untyped` reads the same bytes as `GENERIC`. */
export type ListOf = (type: TypeInformation, item: unknown, untyped?: boolean) => List;

export const int32 = (value: number) => hex(value.toString(16).padStart(8, "0"));

export const jsonList = (item: string | Uint8Array, count: number) =>
  concat("[", copies(concat(item, ","), count - 1), item, "]");

export const LISTS: Record<string, ListOf> = {
  json(type, item, untyped) {
    const bytes = new JsonSerializationSchema(type).serialize(item);
    return {
      schema: new JsonDeserializationSchema(untyped ? GENERIC : LIST(type)),
      message: (count) => jsonList(bytes, count),
    };
  },
  msgpack(type, item, untyped) {
    const bytes = new MessagePackSerializationSchema(type).serialize(item);
    return {
      schema: new MessagePackDeserializationSchema(untyped ? GENERIC : LIST(type)),
      message: (count) => concat(hex("dd"), int32(count), copies(bytes, count)),
    };
  },
  avro(type, item, untyped) {
    const items = avroSchemaOf(type);
    const bytes = new AvroSerializationSchema(type, { schema: items }).serialize(item);
    return {
      schema: new AvroDeserializationSchema(untyped ? GENERIC : LIST(type), {
        schema: { type: "array", items },
      }),
      message: (count) => concat(long(count), bytes.length ? copies(bytes, count) : "", long(0)),
    };
  },
  flink(type, item, untyped) {
    const schema = new TypeInformationSerializationSchema(LIST(untyped ? GENERIC : type));
    const bytes = schema.serialize([item]).subarray(4);
    return { schema, message: (count) => concat(int32(count), copies(bytes, count)) };
  },
  /** A whole file as one message, with a row for each item. */
  csv(type, item, untyped) {
    const Line = POJO({ id: INT, item: type });
    const row = text(new CsvSerializationSchema(Line, { header: false }).serialize({ id: 1, item }))
      .trimEnd();
    return {
      schema: new CsvDeserializationSchema(untyped ? GENERIC : Line, { header: true }),
      message: (count) => concat("id,item\n", copies(`${row}\n`, count)),
    };
  },
  cdc(type, item, untyped) {
    const bytes = new JsonSerializationSchema(type).serialize(item);
    return {
      schema: new DebeziumJsonDeserializationSchema(untyped ? GENERIC : POJO({ items: LIST(type) })),
      message: (count) => concat('{"op":"c","after":{"items":', jsonList(bytes, count), "}}"),
    };
  },
};
