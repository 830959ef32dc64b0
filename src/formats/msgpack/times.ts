// The two extensions that hold a time.
import { DeserializationError } from "../../errors.ts";

export const TIMESTAMP = -1;
/** Fluentd's and Fluent Bit's own. The number is any application's to use, so it is a time only if asked for. */
export const EVENT_TIME = 0;

/** The nanoseconds since 1970 in one of the two extensions. */
export function epochNanoseconds(type: number, data: Uint8Array): bigint {
  const time = timeIn(type, new DataView(data.buffer, data.byteOffset, data.length));
  if (time && time.nanos < 1e9) return BigInt(time.seconds) * 1_000_000_000n + BigInt(time.nanos);
  throw new DeserializationError("malformed", `the ${data.length} bytes of extension ${type} are no time`);
}

function timeIn(type: number, view: DataView): { seconds: number | bigint; nanos: number } | undefined {
  if (type === EVENT_TIME) {
    return view.byteLength === 8 ? { seconds: view.getUint32(0), nanos: view.getUint32(4) } : undefined;
  }
  switch (view.byteLength) {
    case 4:
      return { seconds: view.getUint32(0), nanos: 0 };
    case 8:
      return { seconds: BigInt.asUintN(34, view.getBigUint64(0)), nanos: view.getUint32(0) >>> 2 };
    case 12:
      return { seconds: view.getBigInt64(4), nanos: view.getUint32(0) };
  }
}

/** Reads Fluent Bit's time where no type asks for one: pass `extensions: { 0: readEventTime }`. */
export function readEventTime(data: Uint8Array): Temporal.Instant {
  return new Temporal.Instant(epochNanoseconds(EVENT_TIME, data));
}
