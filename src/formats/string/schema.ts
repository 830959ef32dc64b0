import { textIn } from "../../bytes/quick_text.ts";
import type { Frame } from "../../framing/frame.ts";
import type { Framing } from "../../framing/framer.ts";
import { lines } from "../../framing/lines.ts";
import { encodeUtf8 } from "../../bytes/utf8.ts";
import type { Collector } from "../../schema/deserialization_schema.ts";
import { FormatSchema, type SchemaOptions } from "../../schema/format_schema.ts";
import type { SerializationSchema } from "../../schema/serialization_schema.ts";
import { Mismatch, show } from "../../types/mismatch.ts";
import { Types } from "../../types/types.ts";

/** Each message as UTF-8 text, both ways. Bad text is an error, never a replacement character. */
export class SimpleStringSchema extends FormatSchema<string> implements SerializationSchema<string> {
  /** A line each, blank ones too. */
  readonly framing: Framing = lines({ keepBlank: true });
  /** A source's declared charset is honoured. */
  readonly readsUtf8 = true;

  /** Takes only `isEndOfStream`. */
  constructor(options?: SchemaOptions<string>) {
    super(Types.STRING, options);
  }

  /** The text as UTF-8. */
  serialize(element: string): Uint8Array {
    if (typeof element === "string" && element.isWellFormed()) return encodeUtf8(element);
    throw new Mismatch("text with no lone surrogate", show(element)).toTypeError();
  }

  /** Emits the message's text. */
  protected decodeFrame({ buffer, start, end }: Frame, out: Collector<string>): void {
    out.collect(textIn(buffer, start, end));
  }
}
