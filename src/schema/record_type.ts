import { TRAITS } from "../types/kinds.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { type TypeLike, typeOf } from "../types/type_like.ts";
import { partsOf } from "../types/walk.ts";

/** A `LAZY` may make a new type each time that it is asked, and so have no end. */
const MAX_TYPES_SEARCHED = 10_000;

/** The type of a schema's records. Throws a TypeError if this runtime cannot hold them. */
export function recordTypeOf<T>(given: TypeLike<T>): TypeInformation<T> {
  const type = typeOf(given);
  if (typeof Temporal !== "undefined") return type;
  const parts = new Set<TypeInformation>([type]);
  for (const { shape } of parts) {
    if (TRAITS[shape.kind].temporal) throw noTemporal(shape.kind);
    try {
      if (parts.size < MAX_TYPES_SEARCHED) partsOf(shape).forEach(([, part]) => parts.add(part));
    } catch {
      // A LAZY's target is not defined yet. The stream reports it when it is first read.
    }
  }
  return type;
}

/** The TypeError for what a decoder threw, if that was for want of `Temporal`, as for a time in a `GENERIC`. */
export function asMissingTemporal(thrown: unknown): TypeError | undefined {
  const error = (thrown as Error | undefined)?.cause ?? thrown;
  if (error instanceof ReferenceError && error.message.includes("Temporal")) {
    return noTemporal("A time in the data");
  }
}

function noTemporal(what: string): TypeError {
  return new TypeError(
    `${what} needs Temporal, which this runtime lacks: on Workers, set compatibility_date to 2026-12-01 or ` +
      "later; elsewhere, upgrade or load a polyfill; or use Types.DATE",
  );
}
