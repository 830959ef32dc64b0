/**
 * What a format of your own needs in order to work as the built-in ones do: with every kind of type, with validators,
 * and within a stream's limits.
 *
 * @module
 */

export { DeserializationError } from "../errors.ts";
export { MAX_DEPTH, tooDeep } from "../limits.ts";
export { charge } from "../weight.ts";

export { absentValue, optionOf } from "../types/check.ts";
export { variantFor, variantOf } from "../types/choices.ts";
export { collectionOf } from "../types/collections.ts";
export { assembler, fieldGetters } from "../types/composite.ts";
export { restGetter, restTaker } from "../types/fields.ts";
export { textParser } from "../types/from_text.ts";
export { OpenObject, putInMap } from "../types/keyed.ts";
export { isCollection, isComposite, isScalar, TRAITS, type Traits } from "../types/kinds.ts";
export { Mismatch, orThrow } from "../types/mismatch.ts";
export { perType, perTypeToWrite } from "../types/per_type.ts";
export type {
  CollectionShape,
  CompositeShape,
  DataShape,
  DataType,
  Field,
  Kind,
  ScalarShape,
} from "../types/shape.ts";
export type { TypeInformation } from "../types/type_information.ts";
export type { TypeLike } from "../types/type_like.ts";
export { weightOf } from "../types/weights.ts";
export { unwrap } from "../types/wrappers.ts";

export { typeToDecode } from "../validators/reading.ts";
export { checkToWrite } from "../validators/writing.ts";

export type { ByteBuffer } from "../bytes/byte_buffer.ts";
export { Frame } from "../framing/frame.ts";
export type { Boundary, Framer, FramerOptions, FrameWriter } from "../framing/framer.ts";
export { Framing } from "../framing/framing.ts";

export type { Collector } from "../schema/deserialization_schema.ts";
export { FormatSchema, type SchemaOptions } from "../schema/format_schema.ts";
export { recordTypeOf } from "../schema/record_type.ts";
export type { SerializationSchema } from "../schema/serialization_schema.ts";
