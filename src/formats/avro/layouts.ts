// Where the fields of a value that is being written go in an Avro record.
import { fieldGetters } from "../../types/composite.ts";
import type { CompositeShape, Field } from "../../types/shape.ts";
import { Types } from "../../types/types.ts";
import { fieldOf } from "../../types/fields.ts";
import { counterparts } from "./names.ts";
import type { FieldNode, RecordNode } from "./node.ts";

interface Member extends Field {
  readonly get: (record: unknown) => unknown;
}

interface Layout {
  readonly members: ReadonlyMap<FieldNode, Member>;
  /** The name of a field of `record`, other than `tag`, that has a value and no place. */
  strayIn(record: object, tag?: string): string | undefined;
}

const layouts = /* @__PURE__ */ new WeakMap<RecordNode, Map<CompositeShape | undefined, Layout>>();

/** Without a shape, the value is an untyped object. */
export function layoutOf(node: RecordNode, shape?: CompositeShape): Layout {
  let byShape = layouts.get(node);
  if (!byShape) layouts.set(node, byShape = new Map());
  let layout = byShape.get(shape);
  if (!layout) byShape.set(shape, layout = shape ? typedLayout(node, shape) : untypedLayout(node));
  return layout;
}

function typedLayout(node: RecordNode, shape: CompositeShape): Layout {
  const getters = fieldGetters(shape);
  const members = new Map<FieldNode, Member>();
  const strays: Member[] = [];
  counterparts(shape, node).forEach((field, i) => {
    const member = { ...shape.fields[i], get: getters[i] };
    if (field) members.set(field, member);
    else strays.push(member);
  });
  return {
    members,
    strayIn: (record, tag) => strays.find(({ name, get }) => name !== tag && get(record) !== undefined)?.name,
  };
}

function untypedLayout(node: RecordNode): Layout {
  const fields = node.fields.map(({ name }) => fieldOf(name, Types.GENERIC));
  const names = new Set(fields.map((field) => field.name));
  return {
    members: typedLayout(node, { kind: "POJO", fields }).members,
    strayIn: (record) =>
      Object.keys(record).find((key) => !names.has(key) && Reflect.get(record, key) !== undefined),
  };
}
