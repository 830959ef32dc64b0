// A cell is only text, and Standard Schema does not say what a validator wants. Zod and Valibot both show
// that in their objects, so their fields are read as the nearest types. Any other validator is given text.
import type { Field } from "../../types/shape.ts";
import type { StandardSchema } from "../../types/standard_schema.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import type { RecordForm } from "./record_form.ts";

/** A Zod 4 schema's definition, or a Valibot schema. Where two names are paired, Zod's comes first. */
interface Definition {
  readonly _zod?: { readonly def: Definition };
  readonly type?: string;
  readonly innerType?: Definition;
  readonly wrapped?: Definition;
  readonly element?: Definition;
  readonly item?: Definition;
  readonly shape?: Record<string, Definition>;
  readonly entries?: Record<string, Definition | string>;
  readonly catchall?: Definition;
  readonly valueType?: Definition;
  readonly rest?: Definition;
  readonly value?: Definition;
  readonly values?: unknown[];
  readonly literal?: unknown;
  readonly items?: Definition[];
  readonly options?: unknown[];
  readonly in?: Definition;
  readonly pipe?: readonly { readonly kind: string }[];
}

/** Another library's schema shows nothing. ArkType's has an `in` too, which is that schema again. */
function definitionOf(schema?: object): Definition {
  const vendor = (schema as Partial<StandardSchema> | undefined)?.["~standard"]?.vendor;
  return (schema as Definition)?._zod?.def ?? (vendor === "valibot" ? schema! : {});
}

/** The columns of what a validator takes. Without a validator, every column is text. */
export function validatorForm(validator?: StandardSchema): RecordForm {
  let root = definitionOf(validator);
  while (root.in ?? root.innerType ?? root.wrapped) {
    root = definitionOf(root.in ?? root.innerType ?? root.wrapped);
  }
  const kind = String(root.type);
  if (/array|tuple/.test(kind)) {
    const fields = (root.items ?? []).map((item, i) => fieldOf(`f${i}`, cellType(item)));
    const element = root.element ?? root.item ?? root.rest;
    const rest = element ? cellType(element) : undefined;
    return { fields, positional: true, rest, shape: { kind: "LIST", element: Types.GENERIC } };
  }
  const entries = /object/.test(kind) ? Object.entries(root.shape ?? root.entries ?? {}) : [];
  const fields: Field[] = entries.map(([name, schema]) => fieldOf(name, cellType(schema as Definition)));
  const others = root.catchall ?? root.valueType ?? root.rest ?? root.value;
  const open = fields.length === 0 || kind === "loose_object" || others;
  const rest = open && definitionOf(others).type !== "never" ? cellType(others) : undefined;
  return { fields, positional: false, rest, shape: { kind: "POJO", fields } };
}

/** Whether a validator's records may have other fields than its input has. */
export function reshapes(validator?: StandardSchema): boolean {
  const { in: input, pipe, innerType, wrapped } = definitionOf(validator);
  return Boolean(input ?? innerType ?? wrapped ?? pipe?.some(({ kind }) => kind === "transformation"));
}

function cellType(schema?: Definition, inList = false): TypeInformation {
  const definition = definitionOf(schema);
  const inner = definition.in ?? definition.innerType ?? definition.wrapped;
  if (inner) {
    const kind = String(definition.type);
    const type = cellType(inner, inList);
    const nullable = /^null/.test(kind) ? Types.NULLABLE(type) : type;
    return /^(exact_)?optional|nullish|fault|catch/.test(kind) ? Types.OPTIONAL(nullable) : nullable;
  }
  switch (definition.type) {
    case "literal":
      return primitiveType(typeof (definition.values?.[0] ?? definition.literal));
    case "enum":
    case "picklist": {
      const names = definition.options ?? Object.values(definition.entries ?? {});
      if (names.some((name) => typeof name === "number")) return Types.DOUBLE;
      return Types.ENUM([...new Set(names.map(String))]);
    }
    case "array":
      return inList ? Types.GENERIC : Types.LIST(cellType(definition.element ?? definition.item, true));
    case "date":
      return Types.DATE;
    default:
      return primitiveType(definition.type);
  }
}

function primitiveType(name?: string): TypeInformation {
  if (name === "number") return Types.DOUBLE;
  if (name === "bigint") return Types.BIG_INT;
  return name === "boolean" ? Types.BOOLEAN : Types.GENERIC;
}
