// Which parts of a type are declared by name: those that hold themselves, and records that come more than once.
import type { TypeInformation } from "../../../mod.ts";
import { isScalar } from "../../../src/types/kinds.ts";
import { partsOf } from "../../../src/types/walk.ts";
import { noteOn } from "./notes.ts";

export interface Name {
  readonly text: string;
  readonly isRecursive: boolean;
}

export function namesIn(root: TypeInformation): (type: TypeInformation) => Name | undefined {
  const idOf = identifier();
  const names = new Map<number, Name>();
  const taken = new Set(["Types"]);
  /** For each part that has been met, the field that it was first met in. */
  const labels = new Map<number, string>();

  function name(id: number, isRecursive: boolean): void {
    const words = labels.get(id)!.match(/[A-Za-z][A-Za-z\d]*/g) ?? ["Part"];
    const base = words.map((word) => word[0].toUpperCase() + word.slice(1)).join("").slice(0, 40);
    let text = names.get(id)?.text ?? base;
    for (let n = 2; !names.has(id) && taken.has(text); n++) text = base + n;
    taken.add(text);
    names.set(id, { text, isRecursive: isRecursive || !!names.get(id)?.isRecursive });
  }

  function visit(type: TypeInformation, label: string, isVariant = false): void {
    const { shape } = type;
    const id = idOf(type);
    if (labels.has(id)) return shape.kind === "POJO" && !isVariant ? name(id, false) : undefined;
    labels.set(id, label);
    for (const [step, part] of partsOf(shape)) {
      visit(part, shape.kind === "POJO" ? step : label, shape.kind === "UNION");
      if (shape.kind === "LAZY") name(idOf(part), true);
    }
  }
  visit(root, "Root");
  return (type) => names.get(idOf(type));
}

/** Returns what gives the same number to types that would be printed alike. */
function identifier(): (type: TypeInformation) => number {
  const ids = new Map<unknown, number>();
  return function idOf(type): number {
    if (!ids.has(type)) {
      const { shape } = type;
      const key = shape.kind === "LAZY" ? shape : JSON.stringify([
        isScalar(shape) ? shape : shape.kind,
        shape.kind === "OPTIONAL" && shape.fallback !== undefined,
        noteOn(type),
        partsOf(shape).map(([step, part]) => [step, idOf(part)]),
      ]);
      if (!ids.has(key)) ids.set(key, ids.size);
      ids.set(type, ids.get(key)!);
    }
    return ids.get(type)!;
  };
}
