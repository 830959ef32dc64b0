// A cell is only text, so a validator's fields are read as the nearest types. One that shows nothing is given text.
import { encodeUtf8 } from "../../bytes/utf8.ts";
import { DeserializationError } from "../../errors.ts";
import { fieldOf } from "../../types/fields.ts";
import { isCollection, isComposite, isScalar } from "../../types/kinds.ts";
import type { StandardSchema } from "../../types/standard_schema.ts";
import { TypeInformation } from "../../types/type_information.ts";
import { typeOf } from "../../types/type_like.ts";
import { Types } from "../../types/types.ts";
import { mapParts } from "../../types/walk.ts";
import { unwrap } from "../../types/wrappers.ts";
import { outlineOf } from "../../validators/inspect.ts";
import {
  ANYTHING,
  type ContainerForm,
  type Form,
  formsAt,
  hasType,
  presentForms,
} from "../../validators/outline.ts";
import { JsonDeserializationSchema } from "../json/schema.ts";
import type { RecordForm } from "./record_form.ts";
import { UNROUNDED } from "./spelled_numbers.ts";

/** The columns of what a validator takes. Without a validator, every column is text. */
export function validatorForm(validator?: StandardSchema): RecordForm {
  const forms = validator ? presentForms(outlineOf(validator).forms()) : [];
  if (forms.length > 0 && forms.every((form) => form.is === "value" && form.type !== "anything")) {
    return { fields: [fieldOf("f0", cellType(outlineOf(validator!).forms()))], positional: true };
  }
  const positional = forms.length > 0 && forms.every(({ is }) => is === "array");
  const containers = positional || forms.every(({ is }) => is === "object") ? forms as ContainerForm[] : [];
  const fields = Array.from(new Set(containers.flatMap(({ parts }) => [...parts.keys()])), (name) => {
    const type = cellType(formsAt(containers, name));
    const inAll = containers.every(({ parts }) => parts.has(name));
    return fieldOf(positional ? `f${name}` : name, inAll ? type : Types.OPTIONAL(type));
  });
  const others = fields.length || positional ? [] : [ANYTHING];
  const named = containers.flatMap(({ rest }) => rest?.forms() ?? []);
  const rest = named.length || others.length ? cellType(named.length ? named : others) : undefined;
  const shape = positional
    ? { kind: "LIST", element: Types.GENERIC } as const
    : { kind: "POJO", fields } as const;
  return { fields, positional, rest, shape };
}

/** The type of a cell, in which each validator is given the nearest type to what it takes. */
export function withCellTypes(type: TypeInformation, inList = false): TypeInformation {
  const { shape } = type;
  if (shape.kind === "VALIDATED" && unwrap(type).shape.kind === "GENERIC") {
    return new TypeInformation({ ...shape, inner: cellType(outlineOf(shape.validator).forms(), inList) });
  }
  if (shape.kind === "LAZY") return withCellTypes(shape.resolve(), inList);
  const holdsParts = isCollection(shape) || isComposite(shape);
  return isScalar(shape)
    ? type
    : new TypeInformation(mapParts(shape, (part) => withCellTypes(part, inList || holdsParts)));
}

export function holdsList(type: TypeInformation): boolean {
  const { shape } = unwrap(type);
  return shape.kind === "ANY_OF" ? shape.options.some(holdsList) : isCollection(shape);
}

function cellType(forms: readonly Form[], inList = false): TypeInformation {
  const present = presentType(presentForms(forms), inList);
  const type = hasType(forms, "null") ? Types.NULLABLE(present) : present;
  return hasType(forms, "undefined") ? Types.OPTIONAL(type) : type;
}

function presentType(forms: Form[], inList: boolean): TypeInformation {
  const wants = (type: string) => hasType(forms, type);
  const strings = forms.flatMap((form) =>
    form.is === "value" && form.type === "string" ? form.values ?? [null] : []
  );
  const lists = forms.filter((form): form is ContainerForm => form.is === "array" && !inList);
  if (wants("anything")) return Types.GENERIC;
  const nests = ({ is }: Form) => is !== "value";
  const isDeep = forms.some(({ is }) => is === "object") || formsAt(lists, "0").some(nests);
  if (isDeep && !inList && forms.every(nests)) return jsonText();
  if (strings.includes(null)) {
    return wants("number") || wants("boolean")
      ? textOrPrinted(wants("number"), wants("boolean"))
      : Types.GENERIC;
  }
  const options = [
    strings.length > 0 && Types.ENUM([...new Set(strings as string[])]),
    wants("number") && UNROUNDED,
    wants("bigint") && Types.BIG_INT,
    wants("boolean") && Types.BOOLEAN,
    wants("date") && Types.DATE,
    lists.length > 0 && Types.LIST(cellType(formsAt(lists, "0"), true)),
  ].filter((option) => option !== false) as TypeInformation[];
  return options.length > 1 ? new TypeInformation({ kind: "ANY_OF", options }) : options[0] ?? Types.GENERIC;
}

/** Where any text will do too, only what prints just as the cell reads is no text. So `007` stays as it is. */
function textOrPrinted(number: boolean, boolean: boolean): TypeInformation {
  const validate = (text: unknown) => {
    const values = [
      ...number && Number.isFinite(Number(text)) ? [Number(text)] : [],
      ...boolean ? [true, false] : [],
    ];
    return { value: values.find((value) => String(value) === text) ?? text };
  };
  return typeOf({ "~standard": { version: 1, vendor: "decant", validate } });
}

let untyped: JsonDeserializationSchema<unknown> | undefined;

/** An object, or a list of more than single values, is JSON in its cell. */
function jsonText(): TypeInformation {
  const validate = (text: unknown) => {
    try {
      untyped ??= new JsonDeserializationSchema(Types.GENERIC);
      return { value: untyped.deserialize(encodeUtf8(text as string)) ?? text };
    } catch (error) {
      if (!(error instanceof DeserializationError) || error.code === "too_large") throw error;
      return { issues: [{ message: `expected JSON in the cell (${error.reason})` }] };
    }
  };
  return typeOf({ "~standard": { version: 1, vendor: "decant", validate } });
}
