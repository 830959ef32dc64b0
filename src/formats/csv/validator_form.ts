// A cell is only text, so a validator's fields are read as the nearest types. One that shows nothing is given text.
import { fieldOf } from "../../types/fields.ts";
import type { StandardSchema } from "../../types/standard_schema.ts";
import type { TypeInformation } from "../../types/type_information.ts";
import { Types } from "../../types/types.ts";
import { outlineOf } from "../../validators/inspect.ts";
import {
  ANYTHING,
  type ContainerForm,
  type Form,
  formsAt,
  hasType,
  presentForms,
} from "../../validators/outline.ts";
import type { RecordForm } from "./record_form.ts";

/** The columns of what a validator takes. Without a validator, every column is text. */
export function validatorForm(validator?: StandardSchema): RecordForm {
  const forms = validator ? presentForms(outlineOf(validator).forms()) : [];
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

function cellType(forms: readonly Form[], inList = false): TypeInformation {
  const present = presentType(presentForms(forms), inList);
  const type = hasType(forms, "null") ? Types.NULLABLE(present) : present;
  return hasType(forms, "undefined") ? Types.OPTIONAL(type) : type;
}

function presentType(forms: Form[], inList: boolean): TypeInformation {
  const wanted = new Set(forms.map((form) => form.is === "value" ? form.type : form.is));
  const only = wanted.size === 1 && [...wanted][0];
  if (only === "array" && !inList) return Types.LIST(cellType(formsAt(forms as ContainerForm[], "0"), true));
  if (only === "string") {
    const names = forms.flatMap((form) => form.is === "value" && form.values || [undefined]);
    return names.includes(undefined) ? Types.GENERIC : Types.ENUM([...new Set(names as string[])]);
  }
  const types = { number: Types.DOUBLE, bigint: Types.BIG_INT, boolean: Types.BOOLEAN, date: Types.DATE };
  return Object.entries(types).find(([name]) => name === only)?.[1] ?? Types.GENERIC;
}
