import { clip, DeserializationError } from "../../errors.ts";
import type { Finder } from "../../framing/finder.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import { preview } from "../../bytes/utf8.ts";
import { TapeFinder } from "../../kernel/tape_finder.ts";
import type { Validate } from "../../kernel/tape_reader.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import { type Rejecter, rejecterOf } from "../../schema/rejecter.ts";
import { runCallback } from "../../callback_fault.ts";
import type { TypeLike } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { validatorOf } from "../../types/wrappers.ts";
import { derivedType } from "../../validators/derived_type.ts";
import { typeToDecode } from "../../validators/reading.ts";
import { rewind, TooHeavy, weighed } from "../../weight.ts";
import { isWrittenAsArray } from "./arrays.ts";
import { JsonDecoder } from "./decoder.ts";
import { JSON_LINES, jsonFramingFor } from "./framings.ts";

/** Options for {@link JsonDeserializationSchema}. */
export interface JsonSchemaOptions<T> extends SchemaOptions<T> {
  /**
   * Sees each object before it is validated. Anything truthy that it returns ends the stream with a `remote`
   * error, whatever `onError` says; a string becomes that error's reason.
   */
  readonly remoteError?: (message: Readonly<Record<string, unknown>>) => unknown;
}

/**
 * Reads one JSON value a message. Fields that the type does not name are ignored, the last of two equal keys
 * wins, and a blank message gives nothing. On Workers, it is fastest when constructed at module level.
 */
export class JsonDeserializationSchema<T> extends FormatSchema<T> {
  /** A value a line. */
  readonly framing: Framing = JSON_LINES;
  /** A source's declared charset is honoured. */
  readonly readsUtf8 = true;
  /** Whether the type is a list or a tuple. */
  readonly recordsAreArrays: boolean;
  readonly #decoder: JsonDecoder;
  readonly #validate?: Validate;
  readonly #remoteError?: JsonSchemaOptions<T>["remoteError"];

  /** Takes a `TypeInformation`, class, `TypeHint` or Standard Schema. */
  constructor(type: TypeLike<T>, options: JsonSchemaOptions<NoInfer<T>> = {}) {
    super(type, options);
    const produced = super.getProducedType();
    this.recordsAreArrays = isWrittenAsArray(produced);
    const validator = validatorOf(produced);
    const derived = validator && derivedType(validator);
    this.#decoder = new JsonDecoder(derived?.type ?? typeToDecode(produced), !!derived);
    // The kernel leaves to the plain decoder every integer that would be a bigint, so what it made by itself needs no
    // fitting. A validator that takes bigints may want one for a small integer too, and is never told so.
    this.#validate = derived?.takesBigInts ? (value) => this.runValidator!(value) : this.runValidator;
    this.#remoteError = options.remoteError;
  }

  /** The framing that the media type names or, where it names none, that the input's beginning shows. */
  framingFor(mediaType: string): Framing | undefined {
    return jsonFramingFor(this, mediaType);
  }

  /** @internal */
  protected override createFinder(maxMessageBytes: number): Finder | undefined {
    const { tape } = this.#decoder;
    const { decodeFrame, emit } = JsonDeserializationSchema.prototype;
    // A subclass may keep or change its frame, and a finder has only one.
    if (this.decodeFrame !== decodeFrame) return;
    const onlyDecodes = this.emit === emit && !this.#remoteError;
    return tape && new TapeFinder(tape, maxMessageBytes, onlyDecodes, this.#validate);
  }

  /** Emits the message's value. */
  protected decodeFrame(frame: Frame, out: Collector<T>): void | Promise<void> {
    if (this.#remoteError) throwIfRemoteError(frame, this.#remoteError);
    const value = this.#decoder.decode(frame, rejecterOf(out));
    // The finder has begun an asynchronous validation.
    if (this.runValidator && value instanceof Promise) return value.then((record) => out.collect(record));
    if (value !== undefined) return this.emit(value, out);
  }
}

let untyped: JsonDecoder | undefined;
/** The record's own decoder judges the message. But one that cannot be shown must not pass for one with no error. */
const LENIENT: Rejecter = {
  skips: true,
  reject(fault) {
    if (fault instanceof TooHeavy) throw fault;
  },
};

function throwIfRemoteError(frame: Frame, recognise: (message: Record<string, unknown>) => unknown): void {
  const before = weighed();
  const message = (untyped ??= new JsonDecoder(Types.GENERIC)).decode(frame, LENIENT) as Record<
    string,
    unknown
  >;
  rewind(before);
  const found = typeof message === "object" && message !== null && runCallback(recognise, message);
  if (!found) return;
  const text = typeof found === "string" ? clip(found, 300) : preview(frame.copy());
  throw new DeserializationError("remote", `the sender reported an error: ${text}`, { cause: message });
}
