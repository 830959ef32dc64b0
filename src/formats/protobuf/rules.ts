// What the wire must show for each field of a message, and what the library makes of it.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { WireType } from "@bufbuild/protobuf/wire";
import { BIGINT, BUFFER, ELEMENT, ENTRY, FLOAT, OBJECT, SLOT, STRING } from "../../weight.ts";

export interface FieldRule {
  readonly name: string;
  /** A map's entry has rules and no descriptor. */
  readonly type: ScalarType | DescMessage | MessageRules;
  readonly wireType: WireType;
  /** Of each value, without its characters or its own fields. */
  readonly weight: number;
  readonly repeated?: boolean;
  /** The library checks its text. */
  readonly strictText?: boolean;
  /** The values of a closed enum. The library keeps any other as an unknown field. */
  readonly knownValues?: ReadonlySet<number>;
  readonly role?: "map" | "key";
}

export interface MessageRules {
  /** By their numbers. */
  readonly fields: ReadonlyMap<number, FieldRule>;
  /** Of a message with every field at its default. */
  readonly weight: number;
}

/** The library sets a message's fields one by one, which makes a hash table of an object with more than these. */
const LAID_OUT_FIELDS = 16;

const known = /* @__PURE__ */ new WeakMap<DescMessage, MessageRules>();

export function rulesOf(desc: DescMessage): MessageRules {
  let rules = known.get(desc);
  if (rules) return rules;
  rules = {
    fields: new Map(desc.fields.map((field) => [field.number, ruleOf(field)])),
    weight: emptyWeight(desc),
  };
  known.set(desc, rules);
  return rules;
}

function emptyWeight({ members }: DescMessage): number {
  const containers = members.filter((each) =>
    each.kind === "oneof" || ["list", "map"].includes(each.fieldKind)
  );
  const places = Math.max(members.length + 1, 4) * (members.length > LAID_OUT_FIELDS ? ENTRY : SLOT);
  return OBJECT + places + containers.length * OBJECT;
}

function ruleOf(field: DescField): FieldRule {
  const { localName: name, utf8Validation: strictText } = field;
  const type = field.message ?? field.scalar ?? ScalarType.INT32; // An enum is an int32.
  if (field.fieldKind === "map") {
    const key: FieldRule = { ...valueRule("key", field.mapKey, strictText), weight: 0, role: "key" };
    const fields = new Map([[1, key], [2, valueRule("value", type, strictText)]]);
    // An entry that lacks its value gets an empty one.
    const weight = field.message ? emptyWeight(field.message) : 0;
    return { ...valueRule(name, { fields, weight }), role: "map" };
  }
  const rule = valueRule(name, type, strictText);
  const repeated = field.fieldKind === "list";
  const isGroup = "delimitedEncoding" in field && field.delimitedEncoding;
  const wireType = isGroup ? WireType.StartGroup : rule.wireType;
  const knownValues = field.enum?.open === false
    ? new Set(field.enum.values.map(({ number }) => number))
    : undefined;
  return { ...rule, wireType, knownValues, repeated, weight: rule.weight + (repeated ? ELEMENT : 0) };
}

function valueRule(name: string, type: FieldRule["type"], strictText?: boolean): FieldRule {
  const [wireType, weight] = typeof type === "object" ? [WireType.LengthDelimited, 0] : SCALARS[type];
  return { name, type, wireType, weight, strictText };
}

const SCALARS: Readonly<Record<ScalarType, readonly [WireType, weight: number]>> = {
  [ScalarType.STRING]: [WireType.LengthDelimited, STRING],
  [ScalarType.BYTES]: [WireType.LengthDelimited, BUFFER],
  [ScalarType.DOUBLE]: [WireType.Bit64, FLOAT],
  [ScalarType.FIXED64]: [WireType.Bit64, BIGINT],
  [ScalarType.SFIXED64]: [WireType.Bit64, BIGINT],
  [ScalarType.FLOAT]: [WireType.Bit32, FLOAT],
  [ScalarType.FIXED32]: [WireType.Bit32, FLOAT],
  [ScalarType.SFIXED32]: [WireType.Bit32, 0],
  [ScalarType.INT64]: [WireType.Varint, BIGINT],
  [ScalarType.UINT64]: [WireType.Varint, BIGINT],
  [ScalarType.SINT64]: [WireType.Varint, BIGINT],
  [ScalarType.INT32]: [WireType.Varint, 0],
  [ScalarType.UINT32]: [WireType.Varint, 0],
  [ScalarType.SINT32]: [WireType.Varint, 0],
  [ScalarType.BOOL]: [WireType.Varint, 0],
};
