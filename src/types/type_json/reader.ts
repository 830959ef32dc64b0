// Nodes come from outside, so each goes through `Types`, which checks its arguments.
import { DeserializationError } from "../../errors.ts";
import { MAX_DEPTH, tooDeep } from "../../limits.ts";
import { TRAITS } from "../kinds.ts";
import { show } from "../mismatch.ts";
import type { Kind, ScalarKind } from "../shape.ts";
import { TypeInformation } from "../type_information.ts";
import type { TypeRegistry } from "../type_json.ts";
import { Types } from "../types.ts";
import { items, pairs, text } from "./data.ts";
import { readDefault } from "./defaults.ts";

/** `Types` without its static checks, which data cannot pass. */
type Untyped = Record<string, (...parameters: unknown[]) => TypeInformation>;

type Node = Record<string, unknown>;
type Build = (node: Node) => TypeInformation;

/** The rest are members of `Types` as they stand, or are never stored. */
type ParameterisedKind = Exclude<Kind, ScalarKind | "GENERIC" | "VALIDATED">;

export function readType(root: unknown, lazy: unknown[], registry: TypeRegistry): TypeInformation {
  const make = Types as unknown as Untyped;
  const sound = new Set();
  for (const node of lazy) demandSubstance(node, lazy, sound);
  const targets = lazy.map((node) => Types.LAZY(() => read(node)));
  let depth = 0;

  /** Types and defaults may hold each other, so they share one count. */
  function deeper<T>(step: () => T): T {
    if (depth++ > MAX_DEPTH) throw tooDeep();
    const result = step();
    depth--;
    return result;
  }

  function read(node: unknown): TypeInformation {
    const parameters = typeof node === "string" ? { kind: node } : Object(node);
    const type = deeper(() => build(parameters));
    const { layout, unquoted } = parameters;
    if (unquoted === true && TRAITS[type.shape.kind].number) {
      return new TypeInformation({ ...type.shape, unquoted });
    }
    return layout === undefined ? type : new TypeInformation({ ...type.shape, layout: text(layout) });
  }

  function named(list: unknown): Record<string, TypeInformation> {
    return Object.fromEntries(pairs(list).map(([name, node]) => [text(name), read(node)]));
  }

  function registered(role: "class" | "test", name: unknown): unknown {
    if (Object.hasOwn(registry, text(name))) return registry[text(name)];
    throw new DeserializationError(
      "invalid",
      `the ${role} ${show(name)} is not among the classes and tests given`,
    );
  }

  const collection: Build = (node) => make[text(node.kind)](read(node.element));
  const builders: Record<ParameterisedKind, Build> = {
    DECIMAL: (node) => make.DECIMAL(node.precision, node.scale),
    EPOCH: (node) => make.EPOCH(text(node.unit)),
    ENUM: (node) => make.ENUM(node.names, { other: node.other }),
    LITERAL: (node) => make.LITERAL(node.value),
    LIST: collection,
    OBJECT_ARRAY: collection,
    PRIMITIVE_ARRAY: collection,
    SET: collection,
    MAP: (node) => Types.MAP(read(node.key), read(node.value)),
    RECORD: (node) => Types.RECORD(read(node.value)),
    TUPLE: (node) => make.TUPLE(...Object.values(named(node.fields))),
    ROW: (node) =>
      node.positional ? make.ROW(...Object.values(named(node.fields))) : Types.ROW_NAMED(named(node.fields)),
    POJO(node) {
      const { rest, subclasses } = node;
      if (node.class === undefined) return make.POJO(named(node.fields), { rest });
      const options = { rest, subclasses: subclasses === undefined ? undefined : named(subclasses) };
      return make.POJO(registered("class", node.class), named(node.fields), options);
    },
    CASE_CLASS: (node) => make.CASE_CLASS(registered("class", node.class), named(node.fields)),
    EITHER: (node) => Types.EITHER(read(node.left), read(node.right)),
    UNION: (node) => make.UNION(text(node.tag), named(node.variants), { other: node.other }),
    ANY_OF: (node) => make.ANY_OF(...items(node.options).map((option) => read(option))),
    NULLABLE: (node) => Types.NULLABLE(read(node.inner)),
    OPTIONAL(node) {
      const inner = read(node.inner);
      return Types.OPTIONAL(
        inner,
        "fallback" in node ? readDefault(inner, node.fallback, read, deeper) : undefined,
      );
    },
    NAMED: (node) => make.NAMED(node.wireName, read(node.inner)),
    CHECKED: (node) => make.CHECKED(read(node.inner), registered("test", node.test), node.description),
    LAZY: (node) => targets[indexOf(node)],
  };

  function build(node: Node): TypeInformation {
    const kind = text(node.kind);
    const type: unknown = Object.hasOwn(builders, kind)
      ? builders[kind as ParameterisedKind](node)
      : make[kind];
    if (type instanceof TypeInformation) return type;
    throw new Error(`${show(kind)} names no type`);
  }

  const type = read(root);
  // Each is read now, while its faults can be reported.
  for (const { shape } of targets) if (shape.kind === "LAZY") shape.resolve();
  return type;
}

function indexOf({ index }: { index?: unknown }): number {
  return typeof index === "number" ? index : -1;
}

/** Refuses a `LAZY` that only wraps itself, before anything tries to unwrap it. */
function demandSubstance(node: unknown, lazy: unknown[], sound: Set<unknown>, wrappers = 0): void {
  if (sound.has(node)) return;
  if (wrappers > MAX_DEPTH) throw tooDeep();
  const { kind, inner, options } = Object(node);
  if (kind === "LAZY") demandSubstance(lazy[indexOf(Object(node))], lazy, sound, wrappers + 1);
  else if (kind === "ANY_OF") {
    for (const option of items(options)) demandSubstance(option, lazy, sound, wrappers + 1);
  } else if (inner !== undefined) demandSubstance(inner, lazy, sound, wrappers + 1);
  sound.add(node);
}
