// What a validator takes, as far as that can be seen without running it. An outline only ever decides how a
// value is read; the validator alone decides whether it is good.
import type { StandardSchema } from "../types/standard_schema.ts";

/** A value with no parts. Its `type` is what `typeof` says, or `"null"`, `"date"` or `"anything"`. */
export interface ValueForm {
  readonly is: "value";
  readonly type: string;
  /** The only values that it may have. */
  readonly values?: readonly unknown[];
}

export interface ContainerForm {
  readonly is: "array" | "object";
  /** The fields by name, or the first elements by position. */
  readonly parts: ReadonlyMap<string, Outline>;
  /** Every other field or element, where the validator speaks of them. */
  readonly rest?: Outline;
  /** Which names `rest` speaks of, if not all. */
  readonly patterns?: readonly RegExp[];
  /** The validator drops the other fields before any of the user's code sees them. */
  readonly drops?: boolean;
  /** Whether one of its own parts may be a bigint, once that has been asked. */
  holdsBigInt?: boolean;
}

export type Form = ValueForm | ContainerForm;

export interface Outline {
  /** The library's own schema for this part. */
  readonly schema?: StandardSchema;
  /** The forms that a value may have. They are found on demand, since a validator may hold itself. */
  forms(): readonly Form[];
}

export function outline(find: () => readonly Form[], schema?: StandardSchema): Outline {
  let forms: readonly Form[] | undefined;
  return {
    schema,
    forms() {
      if (forms) return forms;
      forms = []; // What a union that holds itself finds.
      try {
        return forms = find();
      } catch (error) {
        forms = undefined;
        throw error;
      }
    },
  };
}

export function valueForm(type: string, values?: readonly unknown[]): ValueForm {
  return { is: "value", type, values };
}

export function literalForm(value: unknown): ValueForm {
  return valueForm(value === null ? "null" : typeof value, [value]);
}

export const ANYTHING: ValueForm = /* @__PURE__ */ valueForm("anything");

export function hasType(forms: readonly Form[], type: string): boolean {
  return forms.some((form) => form.is === "value" && form.type === type);
}

/** The forms other than null and absence. */
export function presentForms(forms: readonly Form[]): Form[] {
  return forms.filter((form) => form.is !== "value" || (form.type !== "null" && form.type !== "undefined"));
}

/** The forms that an array or object may have. Of a union's objects, those with another tag are left out. */
export function containersFor(value: object, forms: readonly Form[]): ContainerForm[] {
  const is = Array.isArray(value) ? "array" : "object";
  const containers = forms.filter((form): form is ContainerForm => form.is === is);
  if (containers.length < 2) return containers;
  return containers.filter(({ parts }) => {
    return [...parts].every(([name, part]) => {
      const held = (value as Record<string, unknown>)[name];
      // Loosely, since an integer may still be on its way to being a bigint.
      const isTag = (tag: unknown) =>
        typeof tag === "bigint" ? Object(held) !== held && tag == held : tag === held;
      return part.forms().some((form) => form.is !== "value" || (form.values?.some(isTag) ?? true));
    });
  });
}

/** The forms of one field or element in any of `containers`. */
export function formsAt(containers: readonly ContainerForm[], key: string): readonly Form[] {
  const formsIn = ({ parts, rest }: ContainerForm) => (parts.get(key) ?? rest)?.forms() ?? [];
  return containers.length === 1 ? formsIn(containers[0]) : [...new Set(containers.flatMap(formsIn))];
}
