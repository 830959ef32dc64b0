// The library trusts its input to be of the type asked for. It reads a field by its declared type whatever
// the wire type says, lets a field run past its message, wraps an integer that is too large, and replaces bad
// UTF-8 in proto2. So its own reader first walks the message for those faults.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { DeserializationError } from "../../errors.ts";
import { decodeUtf8 } from "../../bytes/utf8.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { Mismatch, orThrow } from "../../types/mismatch.ts";

/** Each takes two bytes on the wire and a hundred in memory, so the size limit alone does not bound them. */
const MAX_OBJECTS = 2_000_000;

class Walk extends BinaryReader {
  /** Whether the message has a `bytes` or unknown field, which the library makes a view of its input. */
  sharesBytes = false;
  #objects = 0;

  countObject(): void {
    if (++this.#objects <= MAX_OBJECTS) return;
    const reason =
      `the message holds more than the limit of ${MAX_OBJECTS} messages, bytes and unknown fields`;
    throw new DeserializationError("too_large", reason);
  }

  countView(): void {
    this.sharesBytes = true;
    this.countObject();
  }
}

/** Throws if the library would misread `bytes` as a message of this type. */
export function checkWire(desc: DescMessage, bytes: Uint8Array): { sharesBytes: boolean } {
  const walk = new Walk(bytes);
  orThrow(checkFields(walk, layoutOf(desc), bytes.length, 1));
  return walk;
}

/** What the wire must show for a field. */
interface Slot {
  readonly name: string;
  readonly type: ScalarType | DescMessage | Layout;
  readonly repeated?: boolean;
  readonly isGroup?: boolean;
  /** The library checks its text. */
  readonly strictText?: boolean;
}
type Layout = Map<number, Slot>;

const layouts = /* @__PURE__ */ new WeakMap<DescMessage, Layout>();

function layoutOf(desc: DescMessage): Layout {
  let layout = layouts.get(desc);
  if (!layout) layouts.set(desc, layout = new Map(desc.fields.map((field) => [field.number, slotOf(field)])));
  return layout;
}

function slotOf(field: DescField): Slot {
  const { localName: name, utf8Validation: strictText } = field;
  const type = field.message ?? field.scalar ?? ScalarType.INT32; // An enum is an int32.
  if (field.fieldKind === "map") {
    const key = { name: "key", type: field.mapKey, strictText };
    return { name, type: new Map<number, Slot>([[1, key], [2, { name: "value", type, strictText }]]) };
  }
  const isGroup = "delimitedEncoding" in field && field.delimitedEncoding;
  return { name, type, strictText, isGroup, repeated: field.fieldKind === "list" };
}

function wireTypeOf({ type, isGroup }: Slot): WireType {
  if (typeof type === "object") return isGroup ? WireType.StartGroup : WireType.LengthDelimited;
  switch (type) {
    case ScalarType.STRING:
    case ScalarType.BYTES:
      return WireType.LengthDelimited;
    case ScalarType.DOUBLE:
    case ScalarType.FIXED64:
    case ScalarType.SFIXED64:
      return WireType.Bit64;
    case ScalarType.FLOAT:
    case ScalarType.FIXED32:
    case ScalarType.SFIXED32:
      return WireType.Bit32;
    default:
      return WireType.Varint;
  }
}

/** Passes a message's fields, up to `end` or, in a group, to its closing tag. */
function checkFields(
  reader: Walk,
  layout: Layout,
  end: number,
  depth: number,
  inGroup = false,
): Mismatch | void {
  if (depth > MAX_DEPTH) throw tooDeep();
  reader.countObject();
  while (reader.pos < end) {
    const [number, wireType] = reader.tag();
    if (inGroup && wireType === WireType.EndGroup) return;
    const slot = layout.get(number);
    if (!slot || slot.type === ScalarType.BYTES) reader.countView();
    if (!slot) skipUnknown(reader, wireType, end, depth);
    const mismatch = slot && checkField(reader, slot, wireType, end, depth);
    if (mismatch) return mismatch.under(slot.name);
  }
  if (reader.pos > end) throw overrun();
}

/** The library's own `skip` has another limit on nesting. */
function skipUnknown(reader: Walk, wireType: WireType, end: number, depth: number): void {
  if (wireType === WireType.StartGroup) checkFields(reader, new Map(), end, depth + 1, true);
  else reader.skip(wireType);
}

function checkField(
  reader: Walk,
  slot: Slot,
  wireType: WireType,
  limit: number,
  depth: number,
): Mismatch | void {
  const { type } = slot;
  const expected = wireTypeOf(slot);
  const isPacked = slot.repeated && typeof type !== "object" && wireType === WireType.LengthDelimited;
  if (wireType !== expected && !isPacked) {
    const advice = "the sender's message has another definition";
    return new Mismatch(`wire type ${WireType[expected]}`, WireType[wireType], advice);
  }
  if (type === ScalarType.STRING && !slot.strictText) return void decodeUtf8(reader.bytes());
  const end = wireType === WireType.LengthDelimited ? reader.uint32() + reader.pos : limit;
  if (end > limit) throw overrun();
  if (typeof type === "object") {
    return checkFields(reader, type instanceof Map ? type : layoutOf(type), end, depth + 1, slot.isGroup);
  }
  if (wireType !== WireType.LengthDelimited) return checkNumber(reader, type, expected);
  if (expected === WireType.LengthDelimited) reader.pos = end;
  while (reader.pos < end) {
    const mismatch = checkNumber(reader, type, expected);
    if (mismatch) return mismatch;
  }
  if (reader.pos > end) throw overrun();
}

/** A varint of fewer bytes than this fits any 32-bit type. */
const WIDE_VARINT_BYTES = 5;

function checkNumber(reader: Walk, type: ScalarType, wireType: WireType): Mismatch | void {
  const start = reader.pos;
  if (wireType !== WireType.Varint) return void (reader.pos += wireType === WireType.Bit64 ? 8 : 4);
  reader.uint32();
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
