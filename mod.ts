/**
 * Byte streams to typed records: types, text formats, framings and streams. This entry has no dependencies,
 * and also runs in a browser.
 *
 * @module
 */

export {
  DeserializationError,
  type ErrorCode,
  type ErrorDetails,
  type MessageContext,
} from "./src/errors.ts";

export type { TypeFactories } from "./src/types/factories.ts";
export type { Either, ObjectOf, PojoType } from "./src/types/inference.ts";
export { Row, RowKind } from "./src/types/row.ts";
export type { Class, EpochUnit, Field, Shape } from "./src/types/shape.ts";
export type { StandardJsonSchema, StandardSchema } from "./src/types/standard_schema.ts";
export { Tuple, type TupleOf } from "./src/types/tuple.ts";
export * from "./src/types/tuples.ts";
export { TypeInformation } from "./src/types/type_information.ts";
export * from "./src/types/type_json.ts";
export { type Infer, TypeHint, type TypeLike, typeOf } from "./src/types/type_like.ts";
export { typeFromJsonSchema } from "./src/validators/json_schema/to_type.ts";
export { Types } from "./src/types/types.ts";

export type { ByteBuffer } from "./src/bytes/byte_buffer.ts";
export { Frame } from "./src/framing/frame.ts";
export type { Boundary, Framer, FramerOptions, FrameWriter } from "./src/framing/framer.ts";
export { Framing } from "./src/framing/framing.ts";
export type { JsonFramingOptions } from "./src/framing/json.ts";
export type { LengthPrefix, LengthPrefixedOptions } from "./src/framing/length_prefixed.ts";
export type { LinesOptions } from "./src/framing/lines.ts";
export type { SseOptions } from "./src/framing/sse.ts";

export { AbstractDeserializationSchema } from "./src/schema/abstract_schema.ts";
export type { Collector, DeserializationSchema } from "./src/schema/deserialization_schema.ts";
export type { SchemaOptions } from "./src/schema/format_schema.ts";
export type { SerializationSchema } from "./src/schema/serialization_schema.ts";

export { ByteArraySchema } from "./src/formats/bytes/schema.ts";
export * from "./src/formats/csv/mod.ts";
export { JsonDeserializationSchema, type JsonSchemaOptions } from "./src/formats/json/schema.ts";
export { JsonSerializationSchema } from "./src/formats/json/serialization_schema.ts";
export { SimpleStringSchema } from "./src/formats/string/schema.ts";

export { DeserializationStream } from "./src/stream/deserialization_stream.ts";
export type { StreamStats } from "./src/stream/stats.ts";
export type { ErrorPolicy, StreamOptions } from "./src/stream/options.ts";
export type { Entry, IterationOptions, RecordStream } from "./src/stream/record_stream.ts";
export { type SerializationOptions, SerializationStream } from "./src/stream/serialization_stream.ts";

export type { Bytes } from "./adapters/fetch/body.ts";
export { decode } from "./adapters/fetch/decode.ts";
export * from "./adapters/live/mod.ts";
export { partials, type PartialValue } from "./adapters/partials/mod.ts";
