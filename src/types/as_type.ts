import type { StandardSchema } from "./standard_schema.ts";
import { TypeInformation } from "./type_information.ts";

/** The type of a `TypeInformation` or Standard Schema; `undefined` for anything else. */
export function asType(given: unknown): TypeInformation | undefined {
  if (given instanceof TypeInformation) return given;
  if (!("~standard" in Object(given))) return;
  if (typeof (given as StandardSchema)["~standard"]?.validate !== "function") {
    throw new TypeError(
      "This Standard Schema has no validate(): for a JSON Schema, use typeFromJsonSchema()",
    );
  }
  const inner = new TypeInformation({ kind: "GENERIC" });
  return new TypeInformation({ kind: "VALIDATED", inner, validator: given as StandardSchema });
}
