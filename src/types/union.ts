// Makes a `UNION`. Formats see only bare POJOs as variants: a variant's tests and validators go around the union.
import { tagOf } from "./choices.ts";
import { type Declared, demand, distinct, make, named } from "./declaring.ts";
import type { CheckedShape, CompositeShape, Field, Literal, Shape, ValidatedShape } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";
import { findWrapper, unwrap } from "./wrappers.ts";

export function union(
  tag: string,
  declared: Declared,
  options: { other?: PropertyKey } = {},
): TypeInformation<never> {
  const other = options.other?.toString();
  demand(other === undefined || Object.hasOwn(declared, other), "other must be one of the variants");
  const given = named(declared).map(({ name, type }) => ({ name, ...peel(name, type) }));
  const ownTag = ({ fields }: CompositeShape) => fields.find((field) => field.name === tag);
  const wireTags = new Set(given.map(({ pojo }) => ownTag(pojo)?.wireName ?? tag));
  if (wireTags.size > 1) wireTags.delete(tag);
  demand(wireTags.size <= 1, "the variants have different names for the tag");
  const [wireTag = tag] = wireTags;

  const byTag = new Map<Literal, TypeInformation>();
  const variants = given.map(({ name, pojo }) => {
    const literal = literalOf(ownTag(pojo));
    const [variant] = (literal === undefined ? tagsNamed(name) : [literal]).map((value) => {
      const shape: Shape = name === other
        ? { kind: "LITERAL", value, open: true }
        : typeof value === "string" && literal === undefined
        ? { kind: "ENUM", names: [value] }
        : { kind: "LITERAL", value };
      const first = { name: tag, wireName: wireTag, type: make(shape) };
      const fields = distinct([first, ...pojo.fields.filter((field) => field.name !== tag)]);
      demand(!byTag.has(value), `two variants have the tag ${value}`);
      return byTag.set(value, make({ ...pojo, fields })).get(value)!;
    });
    return [name, variant] as const;
  });

  let type = make({
    kind: "UNION",
    tag,
    wireTag,
    variants: Object.fromEntries(variants),
    // Sorted, so that the order of the variants has no say in equality.
    byTag: new Map([...byTag].sort(([a], [b]) => JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)),
    ...other !== undefined && { other },
  });
  given.forEach(({ name, wrappers }, i) => {
    const own = tagOf(variants[i][1]);
    const variant = { name, tag, values: own === name ? tagsNamed(name) : [own] };
    for (const wrapper of wrappers) type = make({ ...wrapper, inner: type, variant });
  });
  return type;
}

/** A variant's POJO, and the wrappers around it from the inside out. A validator is given every field. */
function peel(
  name: string,
  { shape }: TypeInformation,
): { pojo: CompositeShape; wrappers: (CheckedShape | ValidatedShape)[] } {
  if (shape.kind === "POJO") return { pojo: shape, wrappers: [] };
  if (shape.kind === "VALIDATED") {
    return { pojo: { kind: "POJO", fields: [], rest: "keep" }, wrappers: [shape] };
  }
  demand(shape.kind === "CHECKED", `the variant ${name} must be a POJO`);
  const { pojo, wrappers } = peel(name, shape.inner);
  return { pojo, wrappers: [...wrappers, shape] };
}

function literalOf(field?: Field): Literal | undefined {
  const shape = field && !findWrapper(field.type, "LAZY") ? unwrap(field.type).shape : undefined;
  return shape?.kind === "LITERAL" ? shape.value : undefined;
}

/** A key is always a string, so `{ 1: ... }` stands for `"1"` and for `1`. The record has whichever was sent. */
function tagsNamed(name: string): Literal[] {
  if (name === "true" || name === "false") return [name, name === "true"];
  return String(+name) === name && Math.abs(+name) <= Number.MAX_SAFE_INTEGER ? [name, +name] : [name];
}
