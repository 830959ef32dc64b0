// Avro's names have only ASCII letters, digits and underscores, where a column's title may have anything.
import { TypeInformation } from "../../mod.ts";
import { isComposite } from "../../src/types/kinds.ts";
import type { Field, Shape } from "../../src/types/shape.ts";
import { mapParts } from "../../src/types/walk.ts";

const VALID = /^[A-Za-z_]\w*$/;

/** The type with the same records, whose names in the data are valid in Avro. `approve` may forbid a change. */
export function withAvroNames(
  type: TypeInformation,
  approve: (name: string, replacement: string) => boolean,
): TypeInformation {
  const made = new Map<TypeInformation, TypeInformation>();
  function rename(part: TypeInformation): TypeInformation {
    if (!made.has(part)) made.set(part, new TypeInformation(renameOwn(mapParts(part.shape, rename))));
    return made.get(part)!;
  }

  function renameOwn(shape: Shape): Shape {
    if (isComposite(shape)) return { ...shape, fields: renameFields(shape.fields) };
    if (shape.kind !== "UNION") return shape;
    const [{ shape: variant }] = Object.values(shape.variants);
    return isComposite(variant) ? { ...shape, wireTag: variant.fields[0].wireName } : shape;
  }

  function renameFields(fields: readonly Field[]): Field[] {
    const taken = new Set(fields.map((field) => field.wireName));
    return fields.map((field) => {
      if (VALID.test(field.wireName)) return field;
      const base = field.wireName.normalize("NFD").replace(/\p{M}/gu, "").replace(/\W+|^(?=\d|$)/g, "_");
      let wireName = base;
      for (let n = 2; taken.has(wireName); n++) wireName = `${base}_${n}`;
      taken.add(wireName);
      return approve(field.wireName, wireName) ? { ...field, wireName } : field;
    });
  }
  return rename(type);
}
