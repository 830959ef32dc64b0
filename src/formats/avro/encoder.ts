import { encodeUtf8 } from "../../bytes/utf8.ts";

const SHORT_TEXT = 128;
const NOT_ASCII = /[\u0080-\uffff]/;

/** Collects a datum in Avro's binary encoding. */
export class Encoder {
  /** How many bytes are written. Lowering it takes bytes back. */
  length = 0;
  #bytes = new Uint8Array(256);
  #view = new DataView(this.#bytes.buffer);

  /** Takes a safe integer, or a bigint of at most 64 bits. */
  long(value: number | bigint): void {
    if (typeof value === "number" && Math.abs(value) < 2 ** 30) {
      let rest = value << 1 ^ value >> 31;
      for (; rest > 0x7f; rest >>= 7) this.byte(rest | 0x80);
      return this.byte(rest);
    }
    let rest = BigInt(value) << 1n ^ BigInt(value) >> 63n;
    for (; rest > 0x7fn; rest >>= 7n) this.byte(Number(rest & 0x7fn) | 0x80);
    this.byte(Number(rest));
  }

  byte(value: number): void {
    const at = this.#claim(1);
    this.#bytes[at] = value;
  }

  float(value: number): void {
    const at = this.#claim(4);
    this.#view.setFloat32(at, value, true);
  }

  double(value: number): void {
    const at = this.#claim(8);
    this.#view.setFloat64(at, value, true);
  }

  fixed(bytes: Uint8Array): void {
    const at = this.#claim(bytes.length);
    this.#bytes.set(bytes, at);
  }

  bytes(bytes: Uint8Array): void {
    this.long(bytes.length);
    this.fixed(bytes);
  }

  string(text: string): void {
    // A TextEncoder call costs more than the rest of a small record.
    if (text.length > SHORT_TEXT || NOT_ASCII.test(text)) return this.bytes(encodeUtf8(text));
    this.long(text.length);
    const at = this.#claim(text.length);
    for (let i = 0; i < text.length; i++) this.#bytes[at + i] = text.charCodeAt(i);
  }

  /** Opens the one block that holds an array's or a map's items. */
  startItems(count: number): void {
    if (count > 0) this.long(count);
  }

  /** The empty block that ends an array or a map. */
  endItems(): void {
    this.long(0);
  }

  /** A copy of what is written. */
  finish(): Uint8Array {
    return this.#bytes.slice(0, this.length);
  }

  #claim(count: number): number {
    const at = this.length;
    this.length += count;
    if (this.length > this.#bytes.length) {
      const larger = new Uint8Array(this.length * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
      this.#view = new DataView(larger.buffer);
    }
    return at;
  }
}
