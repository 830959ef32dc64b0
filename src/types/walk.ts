// The one place that knows which types each kind holds.
import { isCollection, isComposite, isScalar } from "./kinds.ts";
import type { Shape } from "./shape.ts";
import type { TypeInformation } from "./type_information.ts";

/**
 * `step` is the part's place: a field's, variant's or subclass's name, an option's number, or its role. It is empty
 * for an element and for what a wrapper holds. Queue messages store paths of steps, so these cannot change.
 */
export type Replace = (part: TypeInformation, step: string) => TypeInformation;

/** The shape with each type that it holds replaced. A `LAZY`'s is replaced only once it is asked for. */
export function mapParts(shape: Shape, replace: Replace): Shape {
  const each = (parts: Readonly<Record<string, TypeInformation>>) =>
    Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, replace(part, name)]));
  if (isScalar(shape)) return shape;
  if (isCollection(shape)) return { ...shape, element: replace(shape.element, "") };
  if (isComposite(shape)) {
    const fields = shape.fields.map((field) => ({ ...field, type: replace(field.type, field.name) }));
    return { ...shape, fields, ...shape.subclasses && { subclasses: each(shape.subclasses) } };
  }
  switch (shape.kind) {
    case "GENERIC":
      return shape;
    case "MAP":
      return { ...shape, key: replace(shape.key, "key"), value: replace(shape.value, "value") };
    case "RECORD":
      return { ...shape, value: replace(shape.value, "value") };
    case "EITHER":
      return { ...shape, left: replace(shape.left, "left"), right: replace(shape.right, "right") };
    case "UNION": {
      const variants = each(shape.variants);
      const replaced = new Map(Object.entries(shape.variants).map(([name, old]) => [old, variants[name]]));
      const byTag = new Map(
        Array.from(shape.byTag, ([tag, old]) => [tag, replaced.get(old) ?? replace(old, `${tag}`)]),
      );
      return { ...shape, variants, byTag };
    }
    case "ANY_OF":
      return { ...shape, options: shape.options.map((option, i) => replace(option, `${i}`)) };
    case "NULLABLE":
    case "OPTIONAL":
    case "NAMED":
    case "CHECKED":
    case "VALIDATED":
      return { ...shape, inner: replace(shape.inner, "") };
    case "LAZY": {
      let target: TypeInformation | undefined;
      return { ...shape, resolve: () => target ??= replace(shape.resolve(), "") };
    }
  }
}

/** The types that a shape holds, each with its step. It resolves a `LAZY`. */
export function partsOf(shape: Shape): [step: string, part: TypeInformation][] {
  const parts: [string, TypeInformation][] = [];
  const mapped = mapParts(shape, (part, step) => (parts.push([step, part]), part));
  if (mapped.kind === "LAZY") mapped.resolve();
  return parts;
}
