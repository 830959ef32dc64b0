// A BigInteger is an int and then two's complement: 4 more than its bytes, or 1, 2 or 3 alone for 0, 1 and 10.
import { checkerOf } from "../../types/check.ts";
import { MAX_DIGITS, MAX_EXPONENT, tooManyDigits } from "../../limits.ts";
import { Mismatch } from "../../types/mismatch.ts";
import { formatDecimal, parseDecimal } from "../../text/numbers.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { charge } from "../../weight.ts";
import { damaged, misfit } from "./faults.ts";
import type { Input } from "./input.ts";
import type { Output } from "./output.ts";
import type { Serializer } from "./slot.ts";

const NULL = [0, 0, 0, 0];
const CONSTANTS = [0n, 1n, 10n];
const LENGTH_BIAS = 4;
/** Enough for every number of `MAX_DIGITS` digits, and its sign. */
const MAX_BYTES = /* @__PURE__ */ Math.ceil((MAX_DIGITS * Math.log2(10) + 1) / 8);

export const BIG_INT: Serializer = {
  nullBytes: NULL,
  read: readBigInteger,
  write(output, value) {
    if (typeof value !== "bigint") throw misfit(Types.BIG_INT, value);
    writeBigInteger(output, value);
  },
};

/** `BIG_DEC` or `DECIMAL`: the unscaled value, and then the scale as an int. */
export function decimalSerializer(type: TypeInformation): Serializer {
  const check = checkerOf(type);
  const declaredScale = type.shape.kind === "DECIMAL" ? type.shape.scale : 0;
  function fitted(text: unknown): string {
    const checked = check(text, 0);
    if (checked instanceof Mismatch) throw checked;
    return checked as string;
  }
  /** Four bytes of scale stand for any number of zeros, so it has the limit of an exponent in text. */
  function checkScale(unscaled: bigint, scale: number): void {
    if (Math.abs(scale) <= Math.max(MAX_EXPONENT, declaredScale)) return;
    const zeros = scale < 0 ? -scale : scale - String(unscaled).length;
    if (scale > MAX_DIGITS || zeros > MAX_EXPONENT) throw tooManyDigits();
  }
  return {
    nullBytes: NULL,
    read(input) {
      const unscaled = readBigInteger(input);
      const scale = input.int();
      checkScale(unscaled, scale);
      const spelled = formatDecimal(unscaled, scale);
      const text = type.shape.kind === "DECIMAL" ? fitted(spelled) : spelled;
      charge(text.length);
      return text;
    },
    write(output, value) {
      const { unscaled, scale } = parseDecimal(fitted(value))!;
      checkScale(unscaled, scale);
      writeBigInteger(output, unscaled);
      output.int(scale);
    },
  };
}

function readBigInteger(input: Input): bigint {
  const tag = input.int();
  if (tag > 0 && tag <= CONSTANTS.length) return CONSTANTS[tag - 1];
  const length = tag - LENGTH_BIAS;
  if (length < 1) throw damaged("the length of a BigInteger", length);
  if (length > MAX_BYTES) throw tooManyDigits();
  const start = input.take(length);
  charge(length);
  let value = BigInt(input.view.getInt8(start));
  for (let i = 1; i < length; i++) value = value << 8n | BigInt(input.bytes[start + i]);
  return value;
}

function writeBigInteger(output: Output, value: bigint): void {
  const constant = CONSTANTS.indexOf(value);
  if (constant >= 0) return output.int(constant + 1);
  const length = ((value < 0n ? ~value : value).toString(2).length >> 3) + 1;
  if (length > MAX_BYTES) throw tooManyDigits();
  output.int(length + LENGTH_BIAS);
  const start = output.reserve(length);
  for (let i = length - 1; i >= 0; i--, value >>= 8n) output.bytes[start + i] = Number(value & 0xffn);
}
