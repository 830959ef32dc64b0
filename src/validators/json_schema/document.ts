// One JSON Schema, of draft 4 to 2020-12 or of OpenAPI 3.0, and where its references lead.
import { isObject } from "../../types/check.ts";

export type Keywords = Readonly<Record<string, unknown>>;
export type Schema = Keywords | boolean;

/** These say nothing about which values are good. */
const ANNOTATION =
  /^(x-.*|~kind|~optional|~readonly|~immutable|~unsafe|\$comment|title|description|default|examples?|deprecated|readOnly|writeOnly|content(Encoding|MediaType|Schema)|discriminator|externalDocs|xml)$/;
/** These are about the document: its names, and where it keeps the schemas that references lead to. */
const OF_DOCUMENT = /^(\$(schema|id|anchor|defs)|id|definitions|components|~standard)$/;

/** The keywords that constrain a value. TypeBox hides some of its own, which must not be missed. */
export function constraintsOf(schema: Keywords): string[] {
  return Object.getOwnPropertyNames(schema).filter((name) =>
    !ANNOTATION.test(name) && !OF_DOCUMENT.test(name) && schema[name] !== undefined &&
    // Zod says this of every record, and it holds of any JSON.
    !(name === "propertyNames" && JSON.stringify(schema[name]) === '{"type":"string"}')
  );
}

/** A part of a document as a document of its own, with all that it refers to. */
export function standingAlone(part: Keywords, resolve: (reference: unknown) => Schema): Keywords {
  const targets: Schema[] = [part];
  const copy = (schema: Schema) => {
    if (typeof schema === "boolean") return schema;
    const own = Object.entries(schema).filter(([name]) => !OF_DOCUMENT.test(name));
    return JSON.parse(JSON.stringify(Object.fromEntries(own), (name, value) => {
      // Its mapping would lead nowhere.
      if (name === "discriminator" && value?.propertyName) return;
      if (name !== "$ref" || typeof value !== "string") {
        return typeof value === "bigint" ? Number(value) : value;
      }
      const target = resolve(value);
      if (!targets.includes(target)) targets.push(target);
      return target === part ? "#" : `#/definitions/${targets.indexOf(target) - 1}`;
    }));
  };
  const copies = [];
  for (const target of targets) copies.push(copy(target));
  const [root, ...others] = copies;
  return others.length ? { ...root, definitions: { ...others } } : root;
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
