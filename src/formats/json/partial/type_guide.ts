import { encodeUtf8 } from "../../../bytes/utf8.ts";
import { variantFor } from "../../../types/choices.ts";
import { isCollection, isComposite, isScalar, TRAITS } from "../../../types/kinds.ts";
import { Mismatch } from "../../../types/mismatch.ts";
import type { CompositeShape, UnionShape } from "../../../types/shape.ts";
import type { TypeInformation } from "../../../types/type_information.ts";
import { Types } from "../../../types/types.ts";
import { findWrapper, unwrap } from "../../../types/wrappers.ts";
import { JsonDeserializationSchema } from "../schema.ts";
import { type Guide, HIDDEN, type Members, once, type Variants } from "./guide.ts";
import { quickReader } from "./quick_values.ts";
import { validatorGuide } from "./validator_guide.ts";

type Start = "string" | "array" | "object";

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

/** Only a plain object is shown in part: an instance needs all its fields. */
function membersOf({ kind, class: Class, fields, rest }: CompositeShape): Members | undefined {
  if (kind !== "POJO" || Class) return;
  const inOrder = fields.map(({ name, wireName, type }, position) => ({
    name,
    wireName,
    position,
    guide: guideOf(type),
  }));
  const known = new Map(inOrder.map((member) => [member.wireName, member]));
  const names = new Set(fields.map(({ name }) => name));
  const guide = guideOf(Types.GENERIC);
  return (key, likely) => {
    // A new string is compared sooner than it is hashed.
    if (likely < inOrder.length && inOrder[likely].wireName === key) return inOrder[likely];
    return known.get(key) ?? (rest === "keep" && !names.has(key) ? { name: key, guide } : undefined);
  };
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
