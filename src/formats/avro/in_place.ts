// Hot code: source that reads the usual spelling of a common scalar where it lies, for generated readers and for the
// stock. It may read past the end of its datum, which its caller finds out from where the input stops.
import type { GeneratedCode } from "../../kernel/generated_code.ts";
import type { Read } from "./datum_input.ts";
import {
  readBoolean,
  readDouble,
  readFloat,
  readInt,
  readLong,
  readNull,
  readSafeLong,
  readString,
} from "./scalars.ts";

/** Up to this length, a string is fastest made by a call that has an argument for each byte. */
const MAX_SPELLED_OUT = 32;

/** A byte with neither of these bits is a whole number from 0 to 63, doubled as Avro writes it. */
export const NEGATIVE_OR_LONGER = 0x81;

/** The variables that all such source uses. `weight` gathers what is read in place, so that a function charges once. */
export const PROLOGUE = "const { bytes, view } = input; let i = input.at, weight = 0, a, b, c;";
/** Whether the byte at `i`, which goes in `a`, is such a number. */
export const ONE_BYTE_COUNT = `((a = bytes[i]) & ${NEGATIVE_OR_LONGER}) === 0`;
export const GIVE_UP = "throw null;";
/** What follows the datum must reach no user's code, and must not keep a record that holds itself going. */
export const CHECK_END = `if (i > input.end) ${GIVE_UP}`;

/** The plain readers that `scalarSource` has source for. */
export const IN_PLACE: readonly Read[] = [
  readNull,
  readBoolean,
  readFloat,
  readDouble,
  readInt,
  readLong,
  readSafeLong,
  readString,
];

/** Leaves the value at `i` to the `Read` called `reader`. */
export function callSource(reader: string, target: string): string {
  return `input.at = i; ${target} = ${reader}(input); i = input.at;`;
}

/** Puts what `read` would give in `target`, and moves `i` on. */
export function scalarSource(code: GeneratedCode, read: Read, target: string): string {
  const plain = callSource(code.constant(read), target);
  switch (read) {
    case readNull:
      return `${target} = null;`;
    case readBoolean:
      return `if ((a = bytes[i++]) > 1) ${GIVE_UP} ${target} = a === 1;`;
    case readFloat:
      return `${target} = view.getFloat32(i, true); i += 4;`;
    case readDouble:
      return `${target} = view.getFloat64(i, true); i += 8;`;
    case readInt:
    case readLong:
    case readSafeLong:
      return `${oneByteInteger(target)}
        if ((b = bytes[i + 1]) < 128) { ${target} = ((a & 127) >> 1 | b << 6) ^ -(a & 1); i += 2; }
        else if ((c = bytes[i + 2]) < 128) { ${target} = ((a & 127) >> 1 | (b & 127) << 6 | c << 13) ^ -(a & 1); i += 3; }
        else ${read === readInt ? "" : middlingLong(target)} { ${plain} }`;
    case readString: {
      const ascii = code.define(asciiFunction, "bytes, start, length", asciiFunction);
      return `if (${ONE_BYTE_COUNT} && (b = i + 1 + (a >> 1)) <= input.end &&
          (${target} = ${ascii}(bytes, i + 1, a >> 1)) !== undefined) {
          weight += a >> 1;
          i = b;
        } else { ${plain} }`;
    }
    default:
      return plain;
  }
}

/** Reads an int or a long from -64 to 63, if `condition` holds too. It ends in `else`. */
export function oneByteInteger(target: string, condition = "true"): string {
  return `if (${condition} && (a = bytes[i]) < 128) { ${target} = (a >> 1) ^ -(a & 1); i++; } else`;
}

/** Reads a long of five to seven bytes, as any time in seconds or milliseconds is. It ends in `else`. */
function middlingLong(target: string): string {
  const groupsOf = (word: string) =>
    `(${word} & 0x7f | ${word} >> 1 & 0x3f80 | ${word} >> 2 & 0x1fc000 | ${word} >> 3 & 0xfe00000)`;
  // `c` flags the bytes that would end the number, and then masks those up to the first of them.
  return `if ((~(a = view.getInt32(i, true)) & 0x80808080) === 0 && (c = ~(b = view.getInt32(i + 4, true)) & 0x808080) !== 0) {
      b &= c ^= c - 1;
      ${target} = ${groupsOf("b")} * ${2 ** 27} + (${groupsOf("a")} >> 1);
      if (a & 1) ${target} = -1 - ${target};
      i += 8 - (Math.clz32(c) >> 3);
    } else`;
}

/** The body of a function of `(bytes, start, length)`, which gives `undefined` for a string that is longer or not ASCII. */
function asciiFunction(): string {
  const codes = Array.from({ length: MAX_SPELLED_OUT }, (_, n) => `c${n}`);
  const rungs = codes.map((code, n) =>
    `const ${code} = bytes[start + ${n}];
    if (${code} > 127) return;
    if (length === ${n + 1}) return String.fromCharCode(${codes.slice(0, n + 1)});`
  );
  return `if (length === 0) return "";
    if (length > ${MAX_SPELLED_OUT}) return;
    ${rungs.join("\n")}`;
}
