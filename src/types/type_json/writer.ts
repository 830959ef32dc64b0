import { MAX_DEPTH } from "../../limits.ts";
import { tagOf } from "../choices.ts";
import { isCollection, isComposite, isScalar } from "../kinds.ts";
import type { CheckedShape, CompositeShape, ScalarShape, Shape, UnionShape } from "../shape.ts";
import type { TypeInformation } from "../type_information.ts";
import type { TypeRegistry } from "../type_json.ts";
import { Types } from "../types.ts";
import { make } from "../declaring.ts";
import { writeDefault } from "./defaults.ts";

/** A type with no parameters is its kind alone. */
export type TypeNode = string | { readonly kind: string; readonly [parameter: string]: unknown };

type Parameters = Record<string, unknown>;
type Write = (type: TypeInformation) => TypeNode;

/** What version 2 added. A reader of version 1 would pass over the parameters, and make another type. */
const KINDS_OF_VERSION_2 = ["HEX", "LITERAL", "RECORD", "ANY_OF", "NAMED", "CHECKED"];
const PARAMETERS_OF_VERSION_2 = ["other", "rest", "unquoted"];

function cannotWrite(problem: string): TypeError {
  return new TypeError(`Cannot write the type as JSON: ${problem}`);
}

/** Turns one type into nodes. */
export class TypeWriter {
  /** The targets of the `LAZY` types so far. */
  readonly lazy: TypeNode[] = [];
  /** The lowest version that has all that was written so far. */
  version: 1 | 2 = 1;
  readonly #indexes = new Map<TypeInformation, number>();
  readonly #registry: TypeRegistry;

  constructor(registry: TypeRegistry) {
    this.#registry = registry;
  }

  write({ shape }: TypeInformation, depth = 0): TypeNode {
    if (depth > MAX_DEPTH) throw cannotWrite("it has no end; LAZY must return an existing type");
    if (shape.kind === "CHECKED" && shape.variant) return this.#withTestOnVariant(shape, depth);
    const { kind, layout } = shape;
    const all = { kind, ...this.#parameters(shape, (type) => this.write(type, depth + 1)), layout };
    const node = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
    if (KINDS_OF_VERSION_2.includes(kind) || PARAMETERS_OF_VERSION_2.some((name) => name in node)) {
      this.version = 2;
    }
    return Object.keys(node).length === 1 ? kind : node as TypeNode;
  }

  /** The test stands around its union, and is stored where it was declared. */
  #withTestOnVariant({ inner, test, description, variant }: CheckedShape, depth: number): TypeNode {
    const union = this.write(inner, depth + 1);
    const entry = (Object(union).variants as [string, TypeNode][]).find(([name]) => name === variant!.name)!;
    entry[1] = { kind: "CHECKED", inner: entry[1], ...this.#test(test, description) };
    this.version = 2;
    return union;
  }

  #test(test: unknown, description: string): Parameters {
    return { test: this.#nameOf(test, `the test for ${description}`), description };
  }

  #parameters(shape: Shape, write: Write): Parameters {
    if (isScalar(shape)) return scalarParameters(shape);
    if (isCollection(shape)) return { element: write(shape.element) };
    if (isComposite(shape)) {
      const { positional, rest, subclasses } = shape;
      return {
        fields: shape.fields.map(({ name, type }) => [name, write(type)]),
        positional,
        class: shape.class && this.#nameOf(shape.class, `the class ${shape.class.name}`),
        subclasses: subclasses && Object.entries(subclasses).map(([name, type]) => [name, write(type)]),
        rest,
      };
    }
    switch (shape.kind) {
      case "GENERIC":
        return {};
      case "MAP":
        return { key: write(shape.key), value: write(shape.value) };
      case "RECORD":
        return { value: write(shape.value) };
      case "EITHER":
        return { left: write(shape.left), right: write(shape.right) };
      case "UNION": {
        const variants = Object.keys(shape.variants).map((
          name,
        ) => [name, write(declaredVariant(shape, name))]);
        return { tag: shape.tag, variants, other: shape.other };
      }
      case "ANY_OF":
        return { options: shape.options.map((option) => write(option)) };
      case "NULLABLE":
        return { inner: write(shape.inner) };
      case "OPTIONAL": {
        const { inner, fallback } = shape;
        return {
          inner: write(inner),
          fallback: fallback === undefined ? undefined : writeDefault(inner, fallback, write),
        };
      }
      case "NAMED":
        return { wireName: shape.wireName, inner: write(shape.inner) };
      case "CHECKED":
        return { inner: write(shape.inner), ...this.#test(shape.test, shape.description) };
      case "LAZY":
        return { index: this.#indexOf(shape.resolve(), write) };
      case "VALIDATED":
        throw cannotWrite("a Standard Schema keeps its rules in code");
    }
  }

  #indexOf(target: TypeInformation, write: Write): number {
    let index = this.#indexes.get(target);
    if (index === undefined) {
      this.#indexes.set(target, index = this.#indexes.size);
      this.lazy[index] = write(target);
    }
    return index;
  }

  #nameOf(code: unknown, role: string): string {
    const name = Object.keys(this.#registry).find((each) => this.#registry[each] === code);
    if (name === undefined) throw cannotWrite(`${role} is not among the classes and tests given`);
    return name;
  }
}

/** A scalar's parameters are JSON already. */
function scalarParameters(shape: ScalarShape): Parameters {
  return structuredClone({ ...shape });
}

/** A variant with the tag from which `Types.UNION` makes it again. */
function declaredVariant({ variants, byTag, tag, wireTag }: UnionShape, name: string): TypeInformation {
  const variant = variants[name];
  const shape = variant.shape as CompositeShape;
  const [first, ...others] = shape.fields;
  const hasTwoTags = [...byTag].some(([value, type]) =>
    `${value}` === name && !Object.values(variants).includes(type)
  );
  const declared = first.type.shape.kind === "ENUM" || hasTwoTags
    ? Types.ENUM([name])
    : Types.LITERAL(tagOf(variant));
  const type = wireTag === tag ? declared : Types.NAMED(wireTag, declared);
  return make({ ...shape, fields: [{ ...first, type }, ...others] });
}
