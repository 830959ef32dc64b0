// Turns the kernel off, and sees whether it ran.
import { Types } from "../../mod.ts";
import { ByteBuffer } from "../../src/bytes/byte_buffer.ts";
import { tapeReaderOf } from "../../src/formats/json/fast.ts";
import { ALONE } from "../../src/framing/layouts.ts";
import { TapeFinder } from "../../src/kernel/tape_finder.ts";
import { TapeReader } from "../../src/kernel/tape_reader.ts";

const holder = tapeReaderOf(Types.LIST(Types.INT));
const emptyList = new ByteBuffer();
emptyList.append(Uint8Array.of(0x5b, 0x5d));

/** False where Wasm is refused. `tests/kernel/runtimes.test.ts` checks where that is. */
export const HAS_KERNEL = holder !== undefined;

/** Holds the tape until it is disposed of, so that the plain decoders do all. */
export function withoutKernel(): Disposable {
  const held = holder?.open(emptyList, 0, 2, ALONE, 2, 1);
  return { [Symbol.dispose]: () => void (held && holder!.close()) };
}

/** Counts the messages whose values came from the tape, and those that the kernel found in a stream. */
export function watchKernel() {
  const { decode } = TapeReader.prototype;
  const { consume, follow } = TapeFinder.prototype;
  const counts = {
    decoded: 0,
    found: 0,
    [Symbol.dispose]() {
      TapeReader.prototype.decode = decode;
      Object.assign(TapeFinder.prototype, { consume, follow });
    },
  };
  TapeReader.prototype.decode = function (frame) {
    const value = decode.call(this, frame);
    if (value !== undefined) counts.decoded++;
    return value;
  };
  TapeFinder.prototype.consume = function (leads) {
    counts.found++;
    consume.call(this, leads);
  };
  TapeFinder.prototype.follow = function (taker) {
    let { found } = counts;
    follow.call(this, {
      take(...given) {
        found++;
        counts.decoded++;
        return taker.take(...given);
      },
    });
    counts.found = found;
  };
  return counts;
}
