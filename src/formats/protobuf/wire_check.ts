// The library trusts its input to be of the type asked for. It reads a field by its declared type whatever
// the wire type says, lets a field run past its message, wraps an integer that is too large, and replaces bad
// UTF-8 in proto2. So its own reader first walks the message for those faults, and weighs it on the way.
import { type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { SHORT_TEXT, shortAscii } from "../../bytes/short_text.ts";
import { decodeUtf8 } from "../../bytes/utf8.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { ObjectKeys } from "../../types/keyed.ts";
import { Mismatch, orThrow } from "../../types/mismatch.ts";
import { ARRAY, BUFFER, charge, FIRST_PUSH } from "../../weight.ts";
import { type FieldRule, type MessageRules, rulesOf, weightOfAdded } from "./rules.ts";

class Walk extends BinaryReader {
  readonly input: Uint8Array;
  /** Whether the message has a `bytes` or unknown field, which the library makes a view of its input. */
  sharesBytes = false;
  /** The key of the map entry that was passed last. */
  key = "";

  constructor(input: Uint8Array) {
    super(input);
    this.input = input;
  }
}

/** Throws if the library would misread `bytes` as a message of this type, or make too much of them. */
export function checkWire(desc: DescMessage, bytes: Uint8Array): { sharesBytes: boolean } {
  const walk = new Walk(bytes);
  orThrow(checkFields(walk, rulesOf(desc), bytes.length, 1));
  if (walk.sharesBytes) charge(BUFFER + bytes.length);
  return walk;
}

/** A view, the object that describes it, and its place in a list. */
const UNKNOWN_FIELD = BUFFER + FIRST_PUSH + ARRAY;
const UNKNOWN_GROUP: MessageRules = { fields: /* @__PURE__ */ new Map(), weight: 0 };

/** Passes a message's fields, up to `end` or, in a group, to its closing tag. */
function checkFields(
  reader: Walk,
  rules: MessageRules,
  end: number,
  depth: number,
  inGroup = false,
): Mismatch | void {
  if (depth > MAX_DEPTH) throw tooDeep();
  charge(rules.weight);
  let key = "";
  let added = 0;
  let inOrder = true;
  let hasUnknown = false;
  let previous: FieldRule | undefined;
  let maps: Map<FieldRule, ObjectKeys> | undefined;
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    if (inGroup && wireType === WireType.EndGroup) break;
    const rule = rules.fields.get(number);
    if (!rule || rule.type === ScalarType.BYTES) reader.sharesBytes = true;
    if (!rule) {
      if (rules !== UNKNOWN_GROUP) charge(UNKNOWN_FIELD);
      skipUnknown(reader, wireType, end, depth);
      hasUnknown = true;
      continue;
    }
    if (rule.order !== undefined && rule.order !== added++) inOrder = false;
    if (rule.repeated && rule !== previous) charge(FIRST_PUSH);
    previous = rule;
    const start = reader.pos;
    const mismatch = checkField(reader, rule, wireType, end, depth);
    if (mismatch) return mismatch.under(rule.name);
    if (rule.role === "key") key = keyAt(reader, start, rule);
    if (rule.role !== "map") continue;
    if (!(maps ??= new Map()).has(rule)) maps.set(rule, new ObjectKeys());
    maps.get(rule)!.add(reader.key);
  }
  if (reader.pos > end) throw overrun();
  charge(weightOfAdded(rules, added + Number(hasUnknown), inOrder && !hasUnknown));
  if (rules.lacking) checkFields(reader, rulesOf(rules.lacking), reader.pos, depth);
  reader.key = key;
}

/** The key that was just passed, as the name that it will have in an object. */
function keyAt(reader: Walk, start: number, { type, wireType }: FieldRule): string {
  const end = reader.pos;
  reader.pos = start;
  const signed = type === ScalarType.SINT32 || type === ScalarType.SINT64;
  const isFixed = wireType === WireType.Bit32 || wireType === WireType.Bit64;
  const number = isFixed ? reader.fixed32() : signed ? reader.sint32() : reader.uint32();
  const from = reader.pos;
  reader.pos = end;
  if (type !== ScalarType.STRING) return String(number);
  const short = end - from <= SHORT_TEXT ? shortAscii(reader.input, from, end) : undefined;
  return short ?? decodeUtf8(reader.input.subarray(from, end));
}

/** The library's own `skip` has another limit on nesting. */
function skipUnknown(reader: Walk, wireType: WireType, end: number, depth: number): void {
  if (wireType === WireType.StartGroup) checkFields(reader, UNKNOWN_GROUP, end, depth + 1, true);
  else reader.skip(wireType);
}

function checkField(
  reader: Walk,
  rule: FieldRule,
  wireType: WireType,
  limit: number,
  depth: number,
): Mismatch | void {
  const { type, wireType: expected, weight } = rule;
  const isPacked = rule.repeated && typeof type !== "object" && wireType === WireType.LengthDelimited;
  if (wireType !== expected && !isPacked) {
    const advice = "the sender's message has another definition";
    return new Mismatch(`wire type ${WireType[expected]}`, WireType[wireType], advice);
  }
  const end = wireType === WireType.LengthDelimited ? reader.uint32() + reader.pos : limit;
  if (end > limit) throw overrun();
  charge(type === ScalarType.STRING ? weight + end - reader.pos : weight);
  if (type === ScalarType.STRING && !rule.strictText) decodeUtf8(reader.input.subarray(reader.pos, end));
  if (typeof type === "object") {
    const isGroup = expected === WireType.StartGroup;
    return checkFields(reader, "typeName" in type ? rulesOf(type) : type, end, depth + 1, isGroup);
  }
  if (wireType !== WireType.LengthDelimited) return checkNumber(reader, type, rule);
  if (expected === WireType.LengthDelimited) reader.pos = end;
  while (reader.pos < end) {
    charge(weight);
    const mismatch = checkNumber(reader, type, rule);
    if (mismatch) return mismatch;
  }
  if (reader.pos > end) throw overrun();
}

/** A varint of fewer bytes than this fits any 32-bit type. */
const WIDE_VARINT_BYTES = 5;

function checkNumber(reader: Walk, type: ScalarType, { wireType, knownValues }: FieldRule): Mismatch | void {
  const start = reader.pos;
  if (wireType !== WireType.Varint) return void (reader.pos += wireType === WireType.Bit64 ? 8 : 4);
  const low = reader.int32();
  if (knownValues && !knownValues.has(low)) charge(UNKNOWN_FIELD);
  const narrow = type === ScalarType.INT32 || type === ScalarType.UINT32 || type === ScalarType.SINT32;
  if (!narrow || reader.pos - start < WIDE_VARINT_BYTES) return;
  reader.pos = start;
  const value = BigInt(type === ScalarType.SINT32 ? reader.sint64() : reader.int64());
  const wrapped = type === ScalarType.UINT32 ? BigInt.asUintN(32, value) : BigInt.asIntN(32, value);
  if (wrapped !== value) return new Mismatch(ScalarType[type].toLowerCase(), String(value));
}

function overrun(): RangeError {
  return new RangeError("a field runs past the end of its message");
}
