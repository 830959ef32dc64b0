// What the wire must show for each field of a message, and what the library makes of it.
import { type DescField, type DescMessage, ScalarType } from "@bufbuild/protobuf";
import { WireType } from "@bufbuild/protobuf/wire";
import { FeatureSet_FieldPresence } from "@bufbuild/protobuf/wkt";
import { defineField } from "../../types/composite.ts";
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
  /** For a field that a message has only once it is read: its place among those. */
  readonly order?: number;
}

export interface MessageRules {
  /** By their numbers. */
  readonly fields: ReadonlyMap<number, FieldRule>;
  /** Of a message with every field at its default. */
  readonly weight: number;
  /** For a map's entry: the message that it gets if it has no value. */
  readonly lacking?: DescMessage;
  /** How many fields a new message has. */
  readonly initial?: number;
  /** It keeps alive the hidden classes of a message whose fields come in order, with no gap. */
  readonly sample?: object;
}

/** The library sets a message's fields one by one, which makes a hash table of an object with more than these. */
const LAID_OUT_FIELDS = 16;
/** The same, if V8 has seen those fields defined in that order. */
const SAMPLED_FIELDS = 120;

const known = /* @__PURE__ */ new WeakMap<DescMessage, MessageRules>();

export function rulesOf(desc: DescMessage): MessageRules {
  let rules = known.get(desc);
  if (rules) return rules;
  const initial = desc.members.filter((each) =>
    each.kind === "oneof" || each.presence === FeatureSet_FieldPresence.IMPLICIT
  );
  const later = desc.fields.filter((field) => !field.oneof && !initial.includes(field))
    .sort((a, b) => a.number - b.number);
  const fields = new Map(desc.fields.map((field) => [field.number, ruleOf(field)]));
  later.forEach((field, order) => fields.set(field.number, { ...ruleOf(field), order }));
  const sample = sampleOf(desc, [...initial, ...later]);
  const containers = initial.filter((each) =>
    each.kind === "oneof" || ["list", "map"].includes(each.fieldKind)
  );
  const weight = OBJECT + Math.max(initial.length + 1, 4) * SLOT + containers.length * OBJECT;
  known.set(desc, rules = { fields, weight, initial: initial.length, sample });
  return rules;
}

/** Made as the library makes a proto3 message. As a hash table, a wide one would take five times the memory. */
function sampleOf({ typeName, file }: DescMessage, members: { localName: string }[]): object | undefined {
  if (file.proto.syntax !== "proto3" || members.length > SAMPLED_FIELDS) return;
  const sample = { $typeName: typeName };
  for (const { localName } of members) defineField(sample, localName, undefined);
  return sample;
}

/** What a message weighs beyond its rules' `weight`, once it has got this many more fields. */
export function weightOfAdded(
  { initial = 0, sample }: MessageRules,
  added: number,
  inOrder: boolean,
): number {
  const isLaidOut = initial + added <= LAID_OUT_FIELDS || (sample && inOrder);
  return isLaidOut ? added * ELEMENT : (initial + added) * ENTRY;
}

function ruleOf(field: DescField): FieldRule {
  const { localName: name, utf8Validation: strictText } = field;
  const type = field.message ?? field.scalar ?? ScalarType.INT32; // An enum is an int32.
  if (field.fieldKind === "map") {
    const key: FieldRule = { ...valueRule("key", field.mapKey, strictText), weight: 0, role: "key" };
    const fields = new Map([[1, key], [2, valueRule("value", type, strictText)]]);
    return { ...valueRule(name, { fields, weight: 0, lacking: field.message }), role: "map" };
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
