// A type that reads what `GENERIC` would, less the fields that the validator would drop. Where a message does
// not fit it, the validator must be given the whole value.
import { validateAtOnce } from "../types/refinement.ts";
import type { StandardSchema } from "../types/standard_schema.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { Types } from "../types/types.ts";
import { outlineOf } from "./inspect.ts";
import { type ContainerForm, type Form, formsAt, hasType, presentForms, type ValueForm } from "./outline.ts";

/** A validator may be endless. What lies past this many parts is read whole, which is only slower. */
const MAX_PARTS = 1000;

/** `takesBigInts` says whether the validator takes a bigint in any place that the type names. */
export function derivedType(validator: StandardSchema): { type: TypeInformation; takesBigInts: boolean } {
  let parts = 0;
  let takesBigInts = false;

  function typeOf(forms: readonly Form[], outer: readonly Form[]): TypeInformation {
    takesBigInts ||= hasType(forms, "bigint");
    const present = presentForms(forms);
    const whole = ++parts > MAX_PARTS || !present.length || present.some((form) => outer.includes(form));
    const type = whole ? Types.GENERIC : presentType(present, [...outer, ...present]);
    return hasType(forms, "null") && type !== Types.GENERIC ? Types.NULLABLE(type) : type;
  }

  function presentType(forms: Form[], outer: readonly Form[]): TypeInformation {
    const values = forms as ValueForm[];
    const containers = forms as ContainerForm[];
    if (values.every(({ type }) => type === "boolean")) return Types.BOOLEAN;
    if (values.every(({ type }) => type === "string")) {
      if (values.some((form) => !form.values)) return Types.STRING;
      return Types.ENUM([...new Set(values.flatMap((form) => form.values as string[]))]);
    }
    if (containers.every(({ is, parts }) => is === "array" && !parts.size)) {
      return Types.LIST(typeOf(formsAt(containers, "0"), outer));
    }
    // Numbers too: a typed one would take text, or round a large integer.
    if (!containers.every(({ drops }) => drops)) return Types.GENERIC;
    const fields = Array.from(new Set(containers.flatMap(({ parts }) => [...parts.keys()])), (name) => {
      const held = formsAt(containers, name);
      const type = typeOf(held, outer);
      const required = containers.every(({ parts }) => parts.has(name)) && !hasType(held, "undefined") &&
        !hasType(held, "anything");
      return [name, required ? type : Types.OPTIONAL(type)];
    });
    return Types.POJO(Object.fromEntries(fields) as Record<string, TypeInformation>);
  }

  try {
    return { type: typeOf(outlineOf(validator).forms(), []), takesBigInts };
  } catch {
    return { type: Types.GENERIC, takesBigInts }; // It names a part that is not initialised yet.
  }
}

/** Whether the validator takes some array. One that does not show what it takes is asked about an empty one. */
export function mayTakeArrays(validator: StandardSchema): boolean {
  try {
    const forms = outlineOf(validator).forms();
    if (forms.some(({ is }) => is === "array")) return true;
    if (!forms.some((form) => form.is === "value" && form.type === "anything")) return false;
    const result = validateAtOnce(validator, []);
    return "then" in result || !result.issues;
  } catch {
    return false;
  }
}

/** Whether all that the validator takes is an array. */
export function takesArrays(validator: StandardSchema): boolean {
  try {
    const forms = presentForms(outlineOf(validator).forms());
    return forms.length > 0 && forms.every(({ is }) => is === "array");
  } catch {
    return false;
  }
}
