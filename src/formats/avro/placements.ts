// Where the fields of a value that is being written go in an Avro record.
import { fieldGetters } from "../../types/composite.ts";
import type { CompositeShape, Field } from "../../types/shape.ts";
import { Types } from "../../types/types.ts";
import { fieldOf, restGetter } from "../../types/fields.ts";
import { counterparts } from "./names.ts";
import type { FieldNode, RecordNode } from "./node.ts";

interface Member extends Field {
  readonly get: (record: unknown) => unknown;
}

interface Placement {
  readonly members: ReadonlyMap<FieldNode, Member>;
  /** The name of a field of `record`, other than `tag`, that has a value and no place. */
  strayIn(record: object, tag?: string): string | undefined;
}

const placements = /* @__PURE__ */ new WeakMap<RecordNode, Map<CompositeShape, Placement>>();

/** The shape of an object with any keys. */
const OPEN: CompositeShape = { kind: "POJO", fields: [], rest: "keep" };

export function placementOf(node: RecordNode, shape = OPEN): Placement {
  let byShape = placements.get(node);
  if (!byShape) placements.set(node, byShape = new Map());
  let placement = byShape.get(shape);
  if (!placement) byShape.set(shape, placement = place(node, shape));
  return placement;
}

function place(node: RecordNode, shape: CompositeShape): Placement {
  const getters = fieldGetters(shape);
  const getRest = shape.rest === "keep" ? restGetter(shape) : () => [];
  const members = new Map<FieldNode, Member>();
  const strays: Member[] = [];
  counterparts(shape, node).forEach((field, i) => {
    const member = { ...shape.fields[i], get: getters[i] };
    if (field) members.set(field, member);
    else strays.push(member);
  });
  const unnamed = node.fields.filter((field) =>
    shape.rest === "keep" && !members.has(field) && !shape.fields.some(({ name }) => name === field.name)
  );
  const restFields = unnamed.map(({ name }) => fieldOf(name, Types.GENERIC));
  fieldGetters({ kind: "POJO", fields: restFields }).forEach((get, i) =>
    members.set(unnamed[i], { ...restFields[i], get })
  );
  const placed = new Set(unnamed.map((field) => field.name));
  return {
    members,
    strayIn: (record, tag) =>
      strays.find(({ name, get }) => name !== tag && get(record) !== undefined)?.name ??
        getRest(record).find(([name]) => !placed.has(name))?.[0],
  };
}
