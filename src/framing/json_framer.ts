import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isSpace,
  LF,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
  RS,
  showByte,
} from "../bytes/ascii.ts";
import type { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import { Frame } from "./frame.ts";
import type { Boundary, Framer } from "./framer.ts";
import { isOneValue } from "./json_lexer.ts";
import { isPunctuation, ValueScanner } from "./json_scanner.ts";
import { ELEMENTS, OBJECTS } from "./layouts.ts";
import { BOM, passTextStart } from "./text_start.ts";

/** What the containers around the records must show next. */
type Expected = "a value" | "a key" | "':'" | "','";

/** Whether `byte` can begin the key or value that is expected. */
function opens(expected: Expected, byte: number, closer?: number): boolean {
  if (expected === "a key") return byte === QUOTE;
  // A decoder passes over a byte-order mark, which belongs between documents and not inside one.
  return expected === "a value" && !isPunctuation(byte) && !(byte === BOM[0] && closer);
}

/**
 * Walks the containers that lead to the records a byte at a time. All else (a record, a key, or a value off
 * the path) goes whole through a `ValueScanner`.
 */
export class JsonFramer implements Framer {
  readonly enforcesLimit = true;
  line = 1;
  readonly #limit: number;
  readonly #path: readonly string[];
  readonly #unwrap: boolean;
  readonly #separator?: number;
  /** The closing bracket of each open container: the objects along the path, then the array of records. */
  readonly #closers: number[] = [];
  #expected: Expected = "a value";
  /** The innermost container may close instead: it has just opened, or a value has just ended. */
  #mayClose = false;
  /** The last key was the path's. */
  #onPath = true;
  /** This document has shown the whole path. */
  #found = false;
  /** Set while a value is being read. */
  #scanner?: ValueScanner;
  /** The value being scanned is too large to keep. */
  #dropping = false;
  #finder?: Finder;
  #started = false;

  /** After damage between documents, reading goes on from the next `separator`: a line feed, or RFC 7464's. */
  constructor(limit: number, path: readonly string[], unwrap: boolean, separator?: typeof LF | typeof RS) {
    this.#separator = separator;
    this.#limit = limit;
    this.#path = path;
    this.#unwrap = unwrap;
  }

  useFinder(finder: Finder): void {
    if (this.#separator !== RS) this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | undefined {
    if (!(this.#started ||= passTextStart(input, boundary))) return;
    const found = this.#finder && !this.#scanner && input.length > 0 && this.#findRecord(input, this.#finder);
    if (found) return found;
    while (true) {
      if (!this.#scanner && input.start === input.end) {
        return boundary === "end" && this.#closers.length ? this.#truncated(input) : undefined;
      }
      const scanner = this.#scanner;
      const frame = scanner ? this.#readValue(input, boundary, scanner) : this.#readByte(input, boundary);
      if (frame === "more") return;
      if (frame) return frame;
    }
  }

  /** The next record, where one has just ended. Nothing that this framer tracks differs after it. */
  #findRecord(input: ByteBuffer, finder: Finder): Frame | undefined {
    const depth = this.#closers.length;
    const inArray = depth > this.#path.length && this.#expected === "','";
    if (!inArray && depth + this.#path.length > 0) return;
    const found = finder.find(input, inArray ? ELEMENTS : OBJECTS, this);
    if (found) finder.consume(true);
    return found;
  }

  /** Takes one byte between values, or starts on the value that it opens. */
  #readByte(input: ByteBuffer, boundary: Boundary): Frame | "more" | undefined {
    const byte = input.bytes[input.start];
    const closer = this.#closers.at(-1);
    const expected = this.#expected;
    if (isSpace(byte) || byte === this.#separator) {
      if (byte === LF) this.line++;
    } else if (this.#separator === RS) {
      return void (this.#scanner = new ValueScanner(byte, true, RS, isPunctuation(byte)));
    } else if (this.#separator && !closer && !this.#opensDocument(input)) {
      if (input.length === 1 && boundary !== "end") return "more";
      return void (this.#scanner = new ValueScanner(byte, true, LF, true));
    } else if (byte === closer && this.#mayClose) {
      this.#closers.pop();
      if (!this.#closers.length && !this.#found) return this.#noPath(input);
      this.#afterValue();
    } else if (byte === COMMA && expected === "','") {
      this.#expect(closer === CLOSE_BRACE ? "a key" : "a value");
    } else if (byte === COLON && expected === "':'") {
      this.#expect("a value");
    } else if (!opens(expected, byte, closer)) {
      return this.#frame(input, 1).fail(
        "malformed",
        `expected ${expected} in the JSON, got ${showByte(byte)}`,
      );
    } else if (expected === "a key" || !this.#enters(byte)) {
      if (!closer && this.#path.length) return this.#noPath(input);
      this.#scanner = new ValueScanner(byte, !closer);
      return;
    }
    input.start++;
  }

  /** Whether a record or a list of them begins here, and not a line such as `[INFO] starting`. */
  #opensDocument({ bytes, start, length }: ByteBuffer): boolean {
    if (bytes[start] !== OPEN_BRACKET) return bytes[start] === OPEN_BRACE || bytes[start] === BOM[0];
    const second = bytes[start + 1];
    return !this.#unwrap ||
      (length > 1 && (second === OPEN_BRACE || second === CLOSE_BRACKET || isSpace(second)));
  }

  /** Steps into the container that `byte` opens, if it is on the way to the records. */
  #enters(byte: number): boolean {
    const keysLeft = this.#path.length - this.#closers.length;
    if (!this.#onPath || keysLeft < 0) return false;
    const atRecords = keysLeft === 0;
    if (atRecords) this.#found = true;
    if (atRecords ? byte !== OPEN_BRACKET || !this.#unwrap : byte !== OPEN_BRACE) return false;
    this.#closers.push(atRecords ? CLOSE_BRACKET : CLOSE_BRACE);
    this.#expect(atRecords ? "a value" : "a key", true);
    return true;
  }

  /** Scans on. A record gives its frame; anything else is checked and passed over. */
  #readValue(input: ByteBuffer, boundary: Boundary, scanner: ValueScanner): Frame | "more" | undefined {
    const outcome = scanner.scan(input);
    const isKey = this.#expected === "a key";
    const isRecord = !isKey && this.#onPath && this.#closers.length >= this.#path.length;
    // What surrounds the records may have long keys even where the records must be small.
    const limit = isRecord ? this.#limit : Math.max(this.#limit, 1024);
    if (scanner.length > limit && !this.#dropping) {
      this.#dropping = true;
      if (isRecord) return this.#frame(input, scanner.length).rejectTooLarge(limit);
    }
    const dropped = this.#dropping;
    if (dropped) {
      // Consuming it as it comes keeps the buffer small.
      input.start += scanner.length;
      scanner.length = 0;
    }
    const frame = this.#frame(input, scanner.length);
    if (outcome === "lost") return frame.fail("malformed", "a JSON string runs past the end of its line");
    if (outcome === "more") {
      if (boundary !== "end") return "more";
      // Only a number or a word at the top level can be ended by the end of the input.
      if (!scanner.bare || this.#closers.length || this.#separator === RS) return this.#truncated(input);
      frame.unterminated = true;
    } else if (scanner.bare && input.bytes[frame.end] === RS) {
      // The rest of a number may be missing: RFC 7464, section 2.4.
      frame.reject("malformed", "the JSON text has no line feed at its end");
    }

    input.start = frame.end;
    this.line += scanner.lineFeeds;
    this.#scanner = undefined;
    this.#dropping = false;
    if (isKey) this.#expect("':'");
    else this.#afterValue();
    if (isRecord) return dropped ? undefined : frame;
    if (!dropped && !isOneValue(frame, this.#closers.length)) {
      return frame.fail("malformed", "the JSON around the records is broken");
    }
    if (!isKey) return;
    this.#onPath = !dropped &&
      JSON.parse(input.text(frame.start, frame.end)) === this.#path[this.#closers.length - 1];
  }

  #expect(expected: Expected, mayClose = false): void {
    this.#expected = expected;
    this.#mayClose = mayClose;
  }

  #afterValue(): void {
    if (this.#closers.length) return this.#expect("','", true);
    this.#expect("a value");
    this.#onPath = true;
    this.#found = false;
  }

  #frame(input: ByteBuffer, length: number): Frame {
    const frame = new Frame(input, input.start, input.start + length);
    frame.line = this.line;
    return frame;
  }

  #truncated(input: ByteBuffer): Frame {
    return this.#frame(input, input.length).fail("truncated", "the input ended inside a JSON value");
  }

  #noPath(input: ByteBuffer): Frame {
    return this.#frame(input, 0).fail(
      "invalid",
      `the JSON has nothing at the path ${JSON.stringify(this.#path)}`,
    );
  }
}
