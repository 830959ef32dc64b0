// The event stream of the HTML standard, section 9.2.6.
import { COLON, CR, isCapital, LF } from "../bytes/ascii.ts";
import { ByteBuffer } from "../bytes/byte_buffer.ts";
import type { Finder } from "./finder.ts";
import { Frame } from "./frame.ts";
import type { Boundary, Framer, FramerOptions } from "./framer.ts";
import { EVENTS } from "./layouts.ts";
import {
  type FieldName,
  fieldOf,
  findLineEnd,
  isMarker,
  opensDocument,
  reportsError,
  valueStart,
} from "./sse_line.ts";
import { passTextStart } from "./text_start.ts";
import { NOT_UTF8, preview } from "../bytes/utf8.ts";

const NEWLINE = Uint8Array.of(LF);
const ERROR_NAME = /^ *error *$/i;
const TWO_LINE_FEEDS = 0x0a0a;
/** Any line may be this long, so that a small `maxMessageBytes` limits only the data. */
const MIN_LINE_LIMIT = 1024;

/** What the lines since the last blank one have said. */
class PendingEvent {
  name = "";
  dataLines = 0;
  /** JSON or HTML where an event should be: how some APIs, and proxies, report an error. */
  isDocument = false;
  /** It has an `error` field, whose value is taken as its data. */
  hasError = false;
  /** It was too large and has been reported, so the rest of it is dropped. */
  dropped = false;
  /** A field other than `data` was not UTF-8. The data is left for the schema to judge. */
  badText = false;
  readonly offset: number;
  readonly line: number;

  constructor(offset: number, line: number) {
    this.offset = offset;
    this.line = line;
  }

  get isError(): boolean {
    return this.hasError || (this.name !== "" && ERROR_NAME.test(this.name));
  }
}

/** Reads a line at a time into a pending event, which a blank line turns into a frame. */
export class SseFramer implements Framer {
  readonly enforcesLimit = true;
  line = 1;
  /** The pending event's data lines, joined. */
  readonly buffer = new ByteBuffer();
  /** The id as of the last complete event, even one that gave no message. */
  lastEventId = "";
  /** Whether the latest event had an `id` field, and did not just inherit its id. */
  eventHasId = false;
  readonly #limit: number;
  readonly #marker?: Uint8Array;
  readonly #names?: readonly string[];
  readonly #onSkipped?: () => void;
  #event?: PendingEvent;
  /** Replaced, never changed, since earlier frames still refer to it. */
  #details: { event: string; id: string; retry?: number } = { event: "message", id: "" };
  #finder?: Finder;
  #started = false;
  /** How many of the unconsumed bytes are known to hold no line end. */
  #scanned = 0;
  /** The last line ended with CR, so an LF that comes next belongs to it. */
  #afterCr = false;
  /** The current line was too long, and the rest of it is being dropped. */
  #droppingLine = false;

  constructor({ maxMessageBytes, onSkipped }: FramerOptions, marker?: Uint8Array, names?: readonly string[]) {
    this.#limit = maxMessageBytes;
    this.#onSkipped = onSkipped;
    this.#marker = marker;
    this.#names = names;
  }

  get pendingOffset(): number | undefined {
    return this.#event?.offset;
  }

  /** The reconnection time that the server last asked for. */
  get retryMs(): number | undefined {
    return this.#details.retry;
  }

  /** Carries the last event id over from an earlier connection. */
  resumeFrom(id: string): void {
    this.lastEventId = id;
    this.#details = { ...this.#details, id };
  }

  useFinder(finder: Finder): void {
    this.#finder = finder;
  }

  next(input: ByteBuffer, boundary: Boundary): Frame | "end" | undefined {
    if (!(this.#started ||= passTextStart(input, boundary))) return;
    if (!this.#event) this.buffer.start = this.buffer.end;
    while (input.start < input.end) {
      if (this.#afterCr) {
        this.#afterCr = false;
        if (input.bytes[input.start] === LF) input.start++;
        continue;
      }
      // An event that comes in many small pieces must not be parsed again for each.
      const mayFind = !this.#event && !this.#droppingLine && 2 * this.#scanned < input.length;
      const found = mayFind && this.#finder && this.#findEvent(input, this.#finder);
      if (found) return found;
      const end = findLineEnd(input, input.start + this.#scanned);
      const complete = end < input.end;
      if (!complete && boundary !== "end" && !this.#droppingLine && !this.#overflows(input, end)) {
        this.#scanned = input.length;
        return;
      }
      const result = this.#droppingLine ? undefined : this.#readLine(input, end);
      this.#scanned = 0;
      this.#droppingLine = !complete;
      // A line that was dispatched in place has consumed itself.
      if (input.start <= end) this.#passLine(input, end);
      if (result) return result;
    }
    if (boundary === "end" && this.#event) return this.#unfinished(this.#event);
  }

  /** The next event, if the finder has it and it is an ordinary message. */
  #findEvent(input: ByteBuffer, finder: Finder): Frame | undefined {
    const frame = finder.find(input, EVENTS, this);
    if (!frame) return;
    const { event: name, id } = finder;
    const event = name || "message";
    if (this.#marker && isMarker(this.#marker, input.bytes, frame.start, frame.end)) return;
    if ((name && ERROR_NAME.test(name)) || this.#names?.includes(event) === false) return;
    if (event !== this.#details.event || id !== undefined) {
      this.#details = { ...this.#details, event, id: id ?? this.#details.id };
    }
    this.eventHasId = id !== undefined;
    this.lastEventId = (frame.details = this.#details).id;
    // No JSON object or array has a capital second, so none is a marker such as `[DONE]`.
    finder.consume(!name && id === undefined && (!this.#marker || isCapital(this.#marker[1])));
    this.#scanned = 0;
    return frame;
  }

  #passLine(input: ByteBuffer, end: number): void {
    input.start = Math.min(end + 1, input.end);
    if (end === input.end) return;
    this.#afterCr = input.bytes[end] === CR;
    this.line++;
  }

  /** Whether the line, even if it is not complete yet, holds more than is allowed. */
  #overflows(input: ByteBuffer, end: number, field = fieldOf(input, end)): boolean {
    const length = end - input.start;
    if (field !== "data" || length <= "data".length) return length > Math.max(this.#limit, MIN_LINE_LIMIT);
    const start = valueStart(input, field, end);
    if (this.#event?.dataLines) return this.buffer.length + 1 + end - start > this.#limit;
    // The end marker is no message, so it may be longer than the limit.
    return end - start > this.#limit && (!this.#marker || length > MIN_LINE_LIMIT + this.#marker.length);
  }

  #readLine(input: ByteBuffer, end: number): Frame | "end" | undefined {
    if (end === input.start) return this.#dispatch();
    const field = fieldOf(input, end);
    const first = input.bytes[input.start];
    const overflows = this.#overflows(input, end, field);
    const bare = !field && (this.#event ? this.#event.isDocument : opensDocument(first));
    if (first === COLON && !bare) return;
    // Unknown fields are ignored, but a line that the input cut off may have been anything.
    if (!field && !bare && (end < input.end || overflows)) return this.#skip();

    const event = this.#event ??= this.#beginEvent(input);
    const start = field ? valueStart(input, field, end) : input.start;
    event.hasError ||= field === "error";
    if (field === "data" || field === "error" || bare) {
      return this.#readData(input, start, end, bare, overflows);
    }
    if (overflows) return this.#dropEvent(event);
    if (field && end < input.end) this.#readField(field, input, start, end);
  }

  #beginEvent(input: ByteBuffer): PendingEvent {
    this.buffer.start = this.buffer.end;
    this.eventHasId = false;
    return new PendingEvent(input.base + input.start, this.line);
  }

  #readData(
    input: ByteBuffer,
    start: number,
    end: number,
    bare: boolean,
    overflows: boolean,
  ): Frame | "end" | undefined {
    const event = this.#event!;
    if (event.dropped) return;
    const marker = this.#marker;
    if (
      marker && !event.dataLines && !overflows && isMarker(marker, input.bytes, start, end) && !event.isError
    ) {
      return "end";
    }
    // `overflows` is lenient with a document and with what might have been the marker.
    const tooLarge = overflows || this.buffer.length + (event.dataLines ? 1 : 0) + end - start > this.#limit;
    event.isDocument ||= bare;
    event.dataLines++;

    // Nearly every event has one line of data and then its blank line, and needs no copy.
    if (
      event.dataLines === 1 && !tooLarge && end + 1 < input.end &&
      input.view.getUint16(end) === TWO_LINE_FEEDS
    ) {
      input.start = end + 2;
      this.line += 2;
      return this.#dispatch(new Frame(input, start, end));
    }
    if (event.dataLines > 1) this.buffer.append(NEWLINE);
    this.buffer.append(input.bytes.subarray(start, end));
    if (tooLarge) return this.#dropEvent(event);
  }

  #readField(field: FieldName, input: ByteBuffer, start: number, end: number): void {
    let value;
    try {
      value = input.text(start, end);
    } catch {
      this.#event!.badText = true;
      return;
    }
    if (field === "event") this.#event!.name = value;
    else if (field === "retry" && /^\d+$/.test(value)) this.#details = { ...this.#details, retry: +value };
    else if (field === "id" && !value.includes("\0")) {
      this.#details = { ...this.#details, id: value };
      this.eventHasId = true;
    }
  }

  /** Reports an event as too large, once, unless its name already shows that it is not wanted. */
  #dropEvent(event: PendingEvent): Frame | undefined {
    if (event.dropped) return;
    event.dropped = true;
    const frame = this.#frameOf(event).rejectTooLarge(this.#limit);
    this.buffer.end = frame.end;
    return this.#senderError(event, frame) ?? (event.name && !this.#wants(event) ? this.#skip() : frame);
  }

  /** Ends the pending event. `inPlace` is its data, where that still lies in the input. */
  #dispatch(inPlace?: Frame): Frame | undefined {
    const event = this.#event;
    this.#event = undefined;
    this.lastEventId = this.#details.id;
    if (!event || event.dropped) return;
    const frame = this.#frameOf(event, inPlace);
    if (event.badText) return frame.reject("malformed", NOT_UTF8);
    const error = this.#senderError(event, frame);
    if (error || (event.dataLines && this.#wants(event))) return frame;
    // An event that only sets the id or the reconnection time has nothing to pass over.
    if (event.dataLines || event.name) this.#skip();
  }

  #skip(): undefined {
    this.#onSkipped?.();
  }

  #unfinished(event: PendingEvent): Frame {
    const frame = this.#frameOf(event);
    return this.#senderError(event, frame) ?? frame.fail("truncated", "the input ended inside an event");
  }

  /** The frame as a fatal error, if the event is the sender's way to report one. */
  #senderError(event: PendingEvent, frame: Frame): Frame | undefined {
    if (!event.isDocument && !event.hasError && (!event.isError || this.#names?.includes(event.name))) return;
    const text = preview(frame.copy());
    return event.isDocument && !event.hasError && !reportsError(text)
      ? frame.fail("malformed", `expected server-sent events, got ${text}`)
      : frame.fail("remote", `the sender reported an error: ${text}`);
  }

  #wants(event: PendingEvent): boolean {
    return this.#names?.includes(event.name || "message") ?? true;
  }

  /** The event's frame, with its position and details. */
  #frameOf(event: PendingEvent, frame = new Frame(this.buffer, this.buffer.start, this.buffer.end)): Frame {
    const name = event.name || "message";
    if (name !== this.#details.event) this.#details = { ...this.#details, event: name };
    frame.offset = event.offset;
    frame.line = event.line;
    frame.details = this.#details;
    return frame;
  }
}
