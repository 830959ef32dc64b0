import type { Check } from "./check.ts";
import { textParser } from "./from_text.ts";
import { TRAITS } from "./kinds.ts";
import type { Mismatch } from "./mismatch.ts";
import type { ScalarShape } from "./shape.ts";
import { isTemporal } from "./times.ts";
import type { TypeInformation } from "./type_information.ts";

/** The check of a single value that already exists. */
export function scalarCheck(
  type: TypeInformation,
  shape: ScalarShape,
  wrong: (value: unknown) => Mismatch,
): Check {
  const is = (fits: (value: unknown) => boolean): Check => (value) => fits(value) ? value : wrong(value);
  const { kind } = shape;
  switch (kind) {
    case "STRING":
      return is((value) => typeof value === "string");
    case "BOOLEAN":
      return is((value) => typeof value === "boolean");
    case "VOID":
      return is((value) => value === null);
    case "LITERAL":
      return is((value) => value === shape.value);
    case "ENUM": {
      const names = new Set<unknown>(shape.names);
      return is((value) => names.has(value));
    }
    case "BYTE":
    case "SHORT":
    case "INT":
    case "SAFE_LONG": {
      const { min, max } = TRAITS[kind];
      return (value) =>
        Number.isInteger(value) && +value! >= min! && +value! <= max! ? value || 0 : wrong(value);
    }
    case "DOUBLE":
      return is((value) => typeof value === "number");
    case "FLOAT":
      return is((value) =>
        typeof value === "number" && Number.isFinite(Math.fround(value)) === Number.isFinite(value)
      );
    case "BYTES":
    case "HEX":
      return (value) => value instanceof Uint8Array ? new Uint8Array(value) : wrong(value);
    case "DATE":
      return (value) => value instanceof Date && !Number.isNaN(+value) ? new Date(value) : wrong(value);
    case "INSTANT":
    case "EPOCH":
    case "LOCAL_DATE":
    case "LOCAL_TIME":
    case "LOCAL_DATE_TIME":
      return is((value) => isTemporal(value, kind));
    case "CHAR":
    case "LONG":
    case "BIG_INT":
    case "BIG_DEC":
    case "DECIMAL": {
      // These fit if their text does, and reads back as the same kind of primitive.
      const parse = textParser(type)!;
      return (value) => {
        const parsed = Object(value) === value ? wrong(value) : parse(String(value));
        return typeof parsed !== typeof value || typeof parsed === "object" ? wrong(value) : parsed;
      };
    }
  }
}
