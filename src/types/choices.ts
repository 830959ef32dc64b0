// How every format chooses among the variants of a `UNION` and the options of an `ANY_OF`.
import { Mismatch, show } from "./mismatch.ts";
import type { CompositeShape, EnumShape, Literal, LiteralShape, UnionShape } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";

export function isLiteral(value: unknown): value is Literal {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

/** The value of a variant's tag. */
export function tagOf(variant: TypeInformation): Literal {
  const shape = (variant.shape as CompositeShape).fields[0].type.shape as EnumShape | LiteralShape;
  return shape.kind === "ENUM" ? shape.names[0] : shape.value;
}

/** The variant for a tag that was read (`undefined` if there was none), or a mismatch at the tag. */
export function variantFor(shape: UnionShape, tag: unknown): TypeInformation | Mismatch {
  const { byTag, other, variants } = shape;
  const variant = byTag.get(tag as Literal) ?? (other !== undefined && isLiteral(tag) && variants[other]);
  return variant || wrongTag(shape, tag).under(shape.wireTag);
}

/** The variant of a record, which has no unknown tag. */
export function variantOf(shape: UnionShape, record: unknown): TypeInformation | undefined {
  return shape.byTag.get((record as Record<string, Literal>)[shape.tag]);
}

/** The tags that an error says were expected. */
export function describeTags({ variants }: UnionShape): string {
  return `ENUM(${Object.values(variants).map(tagOf).join(" | ")})`;
}

/** The name of the variant that has this tag, for a format that writes a class's name in its place. */
export function variantName({ variants, byTag }: UnionShape, tag: unknown): string {
  return Object.keys(variants).find((name) => variants[name] === byTag.get(tag as Literal)) ?? String(tag);
}

export function wrongTag(shape: UnionShape, tag: unknown): Mismatch {
  return new Mismatch(describeTags(shape), tag === undefined ? "nothing" : show(tag));
}

/**
 * The error for a value that fits no option, from those that the options gave. It is that of the option that got
 * furthest in, or else `whole`, if none got past the value itself.
 */
export function bestMismatch(mismatches: readonly Mismatch[], whole: () => Mismatch): Mismatch {
  const best = mismatches.reduce((a, b) => b.path.length > a.path.length ? b : a, mismatches[0]);
  return best && (best.path.length > 0 || mismatches.length === 1) ? best : whole();
}
