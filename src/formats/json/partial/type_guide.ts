import { encodeUtf8 } from "../../../bytes/utf8.ts";
import { variantFor } from "../../../types/choices.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../../types/kinds.ts";
import { Mismatch } from "../../../types/mismatch.ts";
import type { CompositeShape, Shape, UnionShape } from "../../../types/shape.ts";
import type { TypeInformation } from "../../../types/type_information.ts";
import { Types } from "../../../types/types.ts";
import { findWrapper, unwrap } from "../../../types/wrappers.ts";
import { JsonDeserializationSchema } from "../schema.ts";
import { type Guide, HIDDEN, type Members, once, type Variants } from "./guide.ts";
import { validatorGuide } from "./validator_guide.ts";

type Start = "string" | "array" | "object";

const SHORT_INTEGER = /^(0|-?[1-9]\d{0,8})$/;
const SHORT_NUMBER = /^-?(0|[1-9]\d{0,8})(\.\d{1,20})?$/;

const guides = /* @__PURE__ */ new WeakMap<TypeInformation, Guide>();

export function guideOf(type: TypeInformation): Guide {
  if (!guides.has(type)) guides.set(type, buildGuide(type));
  return guides.get(type)!;
}

function buildGuide(type: TypeInformation): Guide {
  const validated = findWrapper(type, "VALIDATED");
  if (validated && !validated.variant) return validatorGuide(validated.validator, guideOf(Types.GENERIC));
  const schema = once(() => new JsonDeserializationSchema(type));
  const isChecked = Boolean(findWrapper(type, "CHECKED"));
  const { shape } = unwrap(type);
  const quick = isChecked || validated ? undefined : quickReader(shape);
  const whole = (text: string): unknown => quick?.(text) ?? schema().deserialize(encodeUtf8(text));
  if (validated) return { ...HIDDEN, whole };

  if (shape.kind === "ANY_OF") {
    const optionFor = (start: Start): Guide => {
      const options = shape.options.filter((option) => mayStartAs(option, start));
      // Any string fits a STRING, but whether a container fits is known only at its end.
      return options.length === 1 || (start === "string" && options.length) ? guideOf(options[0]) : HIDDEN;
    };
    return {
      whole,
      growsAsText: once(() => !isChecked && optionFor("string").growsAsText()),
      elements: once(() => optionFor("array").elements()),
      members: once(() => optionFor("object").members()),
    };
  }

  const isGeneric = shape.kind === "GENERIC";
  return {
    whole,
    growsAsText: () => !isChecked && (isGeneric || shape.kind === "STRING"),
    elements: once(() => {
      if (shape.kind === "LIST" || shape.kind === "OBJECT_ARRAY") return guideOf(shape.element);
      if (isGeneric) return guideOf(Types.GENERIC);
    }),
    members: once(() => {
      if (shape.kind === "UNION") return variantsOf(shape);
      if (isComposite(shape)) return membersOf(shape);
      const guide = shape.kind === "RECORD" ? guideOf(shape.value) : isGeneric && guideOf(Types.GENERIC);
      if (guide) return (name: string) => ({ name, guide });
    }),
  };
}

/** Reads the usual spellings of the values that models write most, for which a decoder's call would be slow. */
function quickReader(shape: Shape): ((text: string) => unknown) | undefined {
  if (shape.kind === "INT" || shape.kind === "SAFE_LONG") {
    return (text) => SHORT_INTEGER.test(text) ? +text : undefined;
  }
  if (shape.kind === "DOUBLE" || shape.kind === "GENERIC") {
    return (text) => SHORT_NUMBER.test(text) ? +text : undefined;
  }
  const values = shape.kind === "ENUM" ? shape.names : shape.kind === "BOOLEAN" ? [true, false] : [];
  const bySpelling = new Map(values.map((value) => [JSON.stringify(value), value]));
  return (text) => bySpelling.get(text);
}

/** Only a plain object is shown in part: an instance needs all its fields. */
function membersOf({ kind, class: Class, fields, rest }: CompositeShape): Members | undefined {
  if (kind !== "POJO" || Class) return;
  const known = new Map(fields.map(({ name, wireName, type }) => [wireName, { name, guide: guideOf(type) }]));
  const names = new Set(fields.map(({ name }) => name));
  const guide = guideOf(Types.GENERIC);
  return (name) => known.get(name) ?? (rest === "keep" && !names.has(name) ? { name, guide } : undefined);
}

function variantsOf(shape: UnionShape): Variants {
  return {
    tag: shape.wireTag,
    choose(tagText) {
      const variant = variantFor(shape, guideOf(Types.GENERIC).whole(tagText));
      return variant instanceof Mismatch ? undefined : guideOf(variant).members() as Members | undefined;
    },
  };
}

/** False only where the type surely refuses such a value. */
function mayStartAs(type: TypeInformation, start: Start): boolean {
  const { shape } = unwrap(type);
  if (isCollection(shape)) return start === "array";
  if (isComposite(shape)) return start === "object" || (start === "array" && Boolean(shape.positional));
  if (isScalar(shape)) {
    const { bytes, time, max = Infinity } = TRAITS[shape.kind];
    if (start === "string") return shape.kind !== "BOOLEAN" && shape.kind !== "VOID" && max > 2 ** 31;
    return start === "array" && (Boolean(bytes) || time === "local");
  }
  switch (shape.kind) {
    case "UNION":
    case "RECORD":
    case "EITHER":
      return start === "object";
    case "MAP":
      return start !== "string";
    case "ANY_OF":
      return shape.options.some((option) => mayStartAs(option, start));
    case "GENERIC":
      return true;
  }
}
