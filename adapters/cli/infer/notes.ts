import { TypeInformation } from "../../../mod.ts";

const notes = new WeakMap<TypeInformation, string>();

/** The same type, with a comment for its line in the module. No text from the input may be in that. */
export function noted({ shape }: TypeInformation, note: string): TypeInformation {
  const type = new TypeInformation(shape);
  notes.set(type, note);
  return type;
}

export function noteOn(type: TypeInformation): string | undefined {
  return notes.get(type);
}
