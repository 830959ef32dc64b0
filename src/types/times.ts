import { TRAITS } from "./kinds.ts";
import type { EpochUnit, Kind } from "./shape.ts";

/** The powers of ten between each unit and a nanosecond. */
export const EPOCH_DIGITS: Readonly<Record<EpochUnit, number>> = { s: 9, ms: 6, us: 3, ns: 0 };

export function isTemporal(value: unknown, kind: Kind): boolean {
  return (value as Temporal.Instant | null)?.[Symbol.toStringTag] ===
    `Temporal.${TRAITS[kind].temporal}`;
}

/** The kind of type for a `Temporal` value, if there is one. */
export function temporalKindOf(value: unknown): Kind | undefined {
  return (Object.keys(TRAITS) as Kind[]).find((kind) => isTemporal(value, kind));
}
