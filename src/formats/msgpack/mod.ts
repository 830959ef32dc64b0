/**
 * MessagePack. Writing goes through `@msgpack/msgpack`.
 *
 * @module
 */

export { MessagePackDeserializationSchema, type MessagePackSchemaOptions } from "./schema.ts";
export { MessagePackSerializationSchema } from "./serialization_schema.ts";
export { readEventTime } from "./times.ts";
