// Rows and cells are found in the bytes as they came, so that positions and an error's bytes are the file's
// own. Only the cells that are wanted become text.
import { textIn } from "../../bytes/quick_text.ts";
import { DeserializationError } from "../../errors.ts";
import type { ByteBuffer } from "../../bytes/byte_buffer.ts";

export const SET_ENCODING = 'set encoding to the file\'s own, such as "windows-1252" or "utf-16le"';

/** In these, the second byte of a character may be that of an ASCII sign from `@` on. */
const REUSES_ASCII = /^(shift_jis|gbk|gb18030|big5|euc-kr)$/;
const AT_SIGN = 0x40;

export class Encoding {
  readonly name: string;
  /** The size of a code unit, and so of a delimiter or a line feed. */
  readonly step: 1 | 2;
  readonly #littleEndian: boolean;
  readonly #decoder: TextDecoder;

  /** Throws an `unsupported` error for a label that the runtime does not know. */
  constructor(label: string) {
    try {
      this.#decoder = new TextDecoder(label, { fatal: true, ignoreBOM: true });
    } catch (cause) {
      throw new DeserializationError("unsupported", `there is no encoding "${label}": ${SET_ENCODING}`, {
        cause,
      });
    }
    this.name = this.#decoder.encoding;
    this.step = this.name.startsWith("utf-16") ? 2 : 1;
    this.#littleEndian = this.name === "utf-16le";
  }

  unitAt(buffer: ByteBuffer, at: number): number {
    return this.step === 1 ? buffer.bytes[at] : buffer.view.getUint16(at, this.#littleEndian);
  }

  /** Whether `unit` always stands for itself, and is never part of another character. */
  isDistinct(unit: number): boolean {
    return this.name !== "iso-2022-jp" && (unit < AT_SIGN || !REUSES_ASCII.test(this.name));
  }

  text(buffer: ByteBuffer, start: number, end: number): string {
    try {
      if (this.name === "utf-8") return textIn(buffer, start, end);
      return this.#decoder.decode(buffer.bytes.subarray(start, end));
    } catch (cause) {
      const incomplete = cause instanceof DeserializationError && cause.incomplete && end === buffer.end;
      const reason = `the text is not valid ${this.name.toUpperCase()}: ${SET_ENCODING}`;
      throw new DeserializationError("malformed", reason, { cause, incomplete });
    }
  }
}
