// For a format that has only null to say that a field is absent.
import type { StandardSchema } from "../types/standard_schema.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { typeOf } from "../types/type_like.ts";
import { outlineOf } from "./inspect.ts";
import { containersFor, type Form, formsAt, hasType } from "./outline.ts";

/** Reads what `GENERIC` would, less each null in a field that the validator lets be absent and not null. */
export function genericWithoutNulls(validator: StandardSchema): TypeInformation {
  const validate = (value: unknown) => ({ value: dropNulls(value, outlineOf(validator).forms()) });
  return typeOf({ "~standard": { version: 1, vendor: "decant", validate } });
}

/** It changes the value, which has just been decoded. */
function dropNulls(value: unknown, forms: readonly Form[]): unknown {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  const containers = containersFor(value, forms);
  for (const [key, part] of containers.length ? Object.entries(value) : []) {
    if (typeof part !== "object") continue;
    const own = formsAt(containers, key);
    if (part !== null) dropNulls(part, own);
    else if (!Array.isArray(value) && meansAbsent(own)) Reflect.deleteProperty(value, key);
  }
  return value;
}

function meansAbsent(forms: readonly Form[]): boolean {
  return hasType(forms, "undefined") && !hasType(forms, "null") && !hasType(forms, "anything");
}
