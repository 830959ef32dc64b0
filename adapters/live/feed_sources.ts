// A feed as a source for the driver: of whole messages, or of bytes with their framer.
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { Frame } from "../../src/framing/frame.ts";
import type { Framer, Framing } from "../../src/framing/framer.ts";
import type { ByteSource, Message, MessageSource } from "../../src/stream/source.ts";
import type { Connection } from "./connection.ts";
import { type Feed, LET_GO } from "./feed.ts";
import { digestOf } from "./replay_filter.ts";

export function messageSource(feed: Feed): MessageSource {
  const replays = feed.filterReplays<Message>({
    digest: ({ bytes }) => digestOf("", bytes),
    size: ({ bytes }) => bytes.length,
    keep: (message) => message,
    hasCursor: () => false,
  });
  /** The oldest is last. */
  let unread: Message[] = [];
  const take = () => unread.pop();

  return {
    cancel: () => feed.cancel(),
    async readMessages() {
      const messages = [];
      for (let message; (message = replays?.next(take));) {
        messages.push(message);
        if (replays!.isWatching) break;
      }
      if (messages.length > 0) return messages;
      const input = await feed.read() as readonly Message[] | typeof LET_GO | undefined;
      if (input === LET_GO) return [];
      if (!replays || !input) return input;
      unread = input.toReversed();
      return [];
    },
  };
}

/** Each connection has a framer of its own, so that none sees the bytes of two. */
export function framedSource(feed: Feed, framing: Framing): { source: ByteSource; framing: Framing } {
  const replays = feed.filterReplays<Frame | "end">({
    digest(frame) {
      if (frame === "end" || frame.fatal) return;
      const { buffer, start, end, details } = frame;
      return digestOf(`${details?.event}\n${details?.id}\n`, buffer.bytes, start, end);
    },
    size: (frame) => (frame as Frame).end - (frame as Frame).start,
    keep: (frame) => copyOf(frame as Frame),
    hasCursor: () => connection?.hasCursor ?? false,
  });
  let connection: Connection | undefined;
  let buffered: ByteBuffer | undefined;
  let hasNewInput = false;

  // It takes no finder, whose runs of messages would pass by the filter of replays and the cursor.
  const framer: Framer = {
    get enforcesLimit() {
      return connection?.framer?.enforcesLimit;
    },
    get buffer() {
      return connection?.framer?.buffer;
    },
    get pendingOffset() {
      return feed.connection?.framer?.pendingOffset;
    },
    next(input, boundary) {
      buffered = input;
      const take = () => hasNewInput ? connection?.framer?.next(input, boundary) : undefined;
      return replays ? replays.next(take) : take();
    },
  };
  const source: ByteSource = {
    cancel: () => feed.cancel(),
    async read() {
      const input = await feed.read() as Uint8Array | typeof LET_GO | undefined;
      // What is left of an earlier connection is the start of a message that was cut.
      if (buffered && connection !== feed.connection) buffered.start = buffered.end;
      connection = feed.connection;
      hasNewInput = input !== LET_GO;
      return input === LET_GO ? new Uint8Array() : input;
    },
  };
  const createFramer: Framing["createFramer"] = (options) => {
    feed.framerOptions = options;
    return framer;
  };
  return { source, framing: { requiresEnd: framing.requiresEnd, createFramer } };
}

function copyOf(frame: Frame): Frame {
  const buffer = new ByteBuffer();
  buffer.append(frame.buffer.bytes.subarray(frame.start, frame.end));
  const { offset, line, error, details } = frame;
  // A framer's own details may hold only for the message that it found last.
  return Object.assign(new Frame(buffer, 0, buffer.end), { offset, line, error, details: { ...details } });
}
