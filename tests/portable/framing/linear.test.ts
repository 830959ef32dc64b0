// Work on one-byte chunks grows linearly. It is counted, not timed: the framer gets a buffer that notes each
// look at its bytes.
import { assert, assertEquals } from "@std/assert";
import { Frame, Framing } from "../../../mod.ts";
import { ByteBuffer } from "../../../src/bytes/byte_buffer.ts";
import { bytes, type Chunk, concat, hex } from "../../support/streams.ts";

/** A look at one byte or word counts 1, and a method of the array counts the bytes that it gives or passes. */
function watched<T extends Uint8Array | DataView>(storage: T, count: (looks: number) => void): T {
  return new Proxy(storage, {
    get(target, key) {
      const member = Reflect.get(target, key);
      if (typeof member !== "function") return count(1), member;
      return (...given: number[]) => {
        const result = member.apply(target, given);
        if (key === "indexOf") count((result < 0 ? target.byteLength : result) - (given[1] ?? 0));
        else count(result?.length ?? 1);
        return result;
      };
    },
  });
}

function looksPerByte(framing: Framing, chunk: Chunk): number {
  const input = bytes(chunk);
  const framer = framing.createFramer({ maxMessageBytes: Infinity });
  const buffer = new ByteBuffer();
  let looks = 0;
  let messages = 0;
  for (let at = 0; at <= input.length; at++) {
    buffer.append(input.subarray(at, at + 1));
    const { bytes, view } = buffer;
    const count = (more: number) => void (looks += more);
    Object.assign(buffer, { bytes: watched(bytes, count), view: watched(view, count) });
    for (let frame; (frame = framer.next(buffer, at < input.length ? "chunk" : "end")); messages++) {
      assertEquals((frame as Frame).error, undefined);
    }
    Object.assign(buffer, { bytes, view });
  }
  assert(messages > 0);
  return looks / input.length;
}

function growth(framing: Framing, make: (length: number) => Chunk): number {
  return looksPerByte(framing, make(2000)) / looksPerByte(framing, make(250));
}

const u32 = (length: number) => hex(length.toString(16).padStart(8, "0"));
const CASES: [string, Framing, (length: number) => Chunk][] = [
  ["a long line", Framing.lines(), (n) => `${"x".repeat(n)}\n`],
  ["a line of spaces", Framing.lines(), (n) => `${" ".repeat(n)}x\n`],
  ["a JSON string", Framing.json(), (n) => `"${"x".repeat(n)}"`],
  ["JSON escapes", Framing.json(), (n) => `"${"\\\\".repeat(n)}"`],
  ["a JSON number", Framing.json(), (n) => `[${"1".repeat(n)}]`],
  ["a JSON object of many lines", Framing.json(), (n) => `{${'"a":[],\n'.repeat(n / 5)}"b":1}`],
  ["JSON beside a path", Framing.json({ path: ["a"] }), (n) => `{"b":[${"1,".repeat(n)}1],"a":[1]}`],
  ["an event of one line", Framing.sse({ endMarker: "[DONE]" }), (n) => `data: ${"x".repeat(n)}\n\n`],
  ["an event of many lines", Framing.sse(), (n) => `${"data:x\r\n".repeat(n / 5)}\n`],
  ["an event after a comment", Framing.sse(), (n) => `:${"\t".repeat(n)}\ndata:\n\n`],
  ["a message with a prefix", Framing.lengthPrefixed(), (n) => concat(u32(n), "x".repeat(n))],
];

for (const [name, framing, make] of CASES) {
  Deno.test(`${name}: eight times the bytes take no more work for each`, () => {
    const ratio = growth(framing, make);
    assert(ratio < 1.5, `each byte took ${ratio} times the work`);
  });
}

Deno.test("the count does catch a framer that scans its buffer afresh", () => {
  const forgetful: Framing = {
    createFramer: () => ({
      next(input) {
        const end = input.indexOf(0x0a);
        if (end >= 0) return Frame.take(input, input.start, end, end + 1);
      },
    }),
  };
  assert(growth(forgetful, (n) => `${"x".repeat(n)}\n`) > 6);
});

Deno.test("the buffer moves each byte only a few times, whatever it is left holding", () => {
  const total = 100_000;
  for (const held of [1, 100, 10_000, total]) {
    const buffer = new ByteBuffer();
    let moved = 0;
    for (let i = 0; i < total; i++) {
      const { bytes, base, length } = buffer;
      buffer.append(Uint8Array.of(i));
      if (buffer.bytes !== bytes || buffer.base !== base) moved += length;
      if (buffer.length > held) buffer.start++;
    }
    assert(moved < 4 * total, `${moved} bytes were moved while holding ${held}`);
    assertEquals(buffer.bytes[buffer.start], (total - held) % 256);
  }
});

Deno.test("the buffer lets go of the room that one large message took", () => {
  const buffer = new ByteBuffer();
  buffer.append(new Uint8Array(4 << 20));
  buffer.start = buffer.end;
  buffer.append(new Uint8Array(100));
  assert(buffer.bytes.length < 1 << 20);
});
