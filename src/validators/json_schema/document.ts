// One JSON Schema, of draft 4 to 2020-12 or of OpenAPI 3.0, and where its references lead.
import { isObject } from "../../types/check.ts";

export type Keywords = Readonly<Record<string, unknown>>;
export type Schema = Keywords | boolean;

/** These say nothing about which values are good. */
const ANNOTATION =
  /^(x-.*|~kind|~optional|~readonly|~immutable|~unsafe|\$(schema|id|anchor|comment|defs)|id|definitions|title|description|default|examples?|deprecated|readOnly|writeOnly|content(Encoding|MediaType|Schema)|discriminator|externalDocs|xml)$/;

/** The keywords that constrain a value. TypeBox hides some of its own, which must not be missed. */
export function constraintsOf(schema: Keywords): string[] {
  return Object.getOwnPropertyNames(schema).filter((name) =>
    !ANNOTATION.test(name) && schema[name] !== undefined
  );
}

export function cannotEnforce(what: string): TypeError {
  return new TypeError(`Cannot make a type from the JSON Schema: ${what}`);
}

/** Returns what follows a `$ref` within `root`. */
export function resolverOf(root: Schema): (reference: unknown) => Schema {
  const named = new Map<unknown, unknown>();
  const parts = new Set<unknown>([root]);
  for (const part of parts) {
    const { $id, $anchor } = Object(part);
    if (typeof $id === "string") named.set($id, part);
    if (typeof $anchor === "string") named.set(`#${$anchor}`, part);
    for (const each of Object.values(Object(part))) if (typeof each === "object") parts.add(each);
  }
  return (reference) => {
    const [base, pointer = ""] = String(reference).split("#");
    const steps = pointer.split("/").slice(1)
      .map((step) => decodeURIComponent(step).replaceAll("~1", "/").replaceAll("~0", "~"));
    const start = pointer && !steps.length ? undefined : base ? named.get(base) : root;
    const target = named.get(reference) ??
      steps.reduce((at, step) => Object.hasOwn(Object(at), step) ? Object(at)[step] : undefined, start);
    if (typeof target === "boolean" || isObject(target)) return target;
    throw cannotEnforce(`the $ref ${reference} leads to nothing in it`);
  };
}
