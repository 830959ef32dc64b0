import { isComposite } from "./kinds.ts";
import type { CompositeShape, Shape } from "./shape.ts";
import { partsOf } from "./walk.ts";

/** A type as it would be declared. `LAZY` is left closed, since it may hold itself. */
export function describe(shape: Shape): string {
  if (shape.kind === "VALIDATED") {
    return shape.variant ? String(shape.inner) : shape.validator["~standard"].vendor;
  }
  const name = shape.layout ?? (shape.kind === "ROW" && !shape.positional ? "ROW_NAMED" : shape.kind);
  const parameters = parametersOf(shape);
  return parameters.length || isComposite(shape) ? `${name}(${parameters.join(", ")})` : name;
}

const option = (name: string, value?: string) => value === undefined ? [] : [`{${name}: ${value}}`];

function parametersOf(shape: Shape): unknown[] {
  if (isComposite(shape) && !shape.positional) return namedFields(shape);
  if (shape.kind === "LAZY") return ["..."];
  if (shape.kind === "DECIMAL") return [shape.precision, shape.scale];
  if (shape.kind === "EPOCH") return [shape.unit];
  if (shape.kind === "LITERAL") return [JSON.stringify(shape.value)];
  if (shape.kind === "ENUM") return [shape.names.join(" | "), ...option("other", shape.other)];
  if (shape.kind === "UNION") {
    return [`${shape.tag}: ${Object.keys(shape.variants).join(" | ")}`, ...option("other", shape.other)];
  }
  if (shape.kind === "NAMED") return [shape.wireName, shape.inner];
  if (shape.kind === "CHECKED") return [shape.inner, shape.description];
  return partsOf(shape).map(([, part]) => part);
}

function namedFields(shape: CompositeShape): string[] {
  const fields = shape.fields.map((field) => `${field.name}: ${field.type}`).join(", ");
  return [...shape.class ? [shape.class.name] : [], `{${fields}}`, ...option("rest", shape.rest)];
}
