import type { Shape } from "../../types/shape.ts";
import { EPOCH_DIGITS } from "../../types/times.ts";
import type { Node } from "./node.ts";

/** A count of `unit` nanoseconds, from 1970 or from midnight. `kind` is the type that holds it. */
export interface TimeLogical {
  readonly kind: "INSTANT" | "LOCAL_DATE" | "LOCAL_TIME" | "LOCAL_DATE_TIME";
  readonly name: string;
  readonly unit: bigint;
}

/** Without `digits` it is Avro's `big-decimal`, whose every value carries its own scale. */
export interface DecimalLogical {
  readonly kind: "BIG_DEC";
  readonly name: string;
  readonly digits?: { readonly precision: number; readonly scale: number };
}

export type Logical = TimeLogical | DecimalLogical | {
  readonly kind: "UUID" | "DURATION";
  readonly name: string;
};

export function isTime(logical: Logical): logical is TimeLogical {
  return logical.kind !== "BIG_DEC" && logical.kind !== "UUID" && logical.kind !== "DURATION";
}

export const NANOSECONDS_A_DAY = 86_400_000_000_000n;

const TIMES: Readonly<Record<string, [TimeLogical["kind"], bigint]>> = {
  "int date": ["LOCAL_DATE", NANOSECONDS_A_DAY],
  "int time-millis": ["LOCAL_TIME", 1_000_000n],
  "long time-micros": ["LOCAL_TIME", 1000n],
  "long timestamp-millis": ["INSTANT", 1_000_000n],
  "long timestamp-micros": ["INSTANT", 1000n],
  "long timestamp-nanos": ["INSTANT", 1n],
  "long local-timestamp-millis": ["LOCAL_DATE_TIME", 1_000_000n],
  "long local-timestamp-micros": ["LOCAL_DATE_TIME", 1000n],
  "long local-timestamp-nanos": ["LOCAL_DATE_TIME", 1n],
};

/** The logical type that a schema declares. The specification has an unknown or invalid one ignored. */
export function logicalOf(declared: Readonly<Record<string, unknown>>): Logical | undefined {
  const { type, logicalType: name, size } = declared;
  if (typeof name !== "string") return;
  const time = TIMES[`${type} ${name}`];
  if (time) return { kind: time[0], name, unit: time[1] };
  if (name === "uuid" && type === "fixed" && size === 16) return { kind: "UUID", name };
  if (name === "duration" && type === "fixed" && size === 12) return { kind: "DURATION", name };
  if (name === "big-decimal" && type === "bytes") return { kind: "BIG_DEC", name };
  if (name !== "decimal" || (type !== "bytes" && type !== "fixed")) return;

  const { precision, scale = 0 } = declared as { precision: number; scale?: number };
  const room = type === "fixed" ? (8 * Number(size) - 1) * Math.log10(2) : Infinity;
  const whole = Number.isInteger(precision) && Number.isInteger(scale);
  if (whole && precision > 0 && precision <= room && scale >= 0 && scale <= precision) {
    return { kind: "BIG_DEC", name: `decimal ${precision}, ${scale}`, digits: { precision, scale } };
  }
}

/** The schema's logical type. Where it gives a number no unit, `Types.EPOCH` does. */
export function logicalFor({ type, logical }: Node, shape: Shape): Logical | undefined {
  if (logical || shape.kind !== "EPOCH" || (type !== "int" && type !== "long")) return logical;
  return { kind: "INSTANT", name: shape.unit, unit: 10n ** BigInt(EPOCH_DIGITS[shape.unit]) };
}
