// For formats that hold an `EITHER` as an object with one of two keys.
import { Mismatch } from "./mismatch.ts";
import type { TypeInformation } from "./type_information.ts";
import { Types } from "./types.ts";

/** The object that is read. Its keys stay `left` and `right`, whatever names the sides' types carry. */
export function sidesType(left: TypeInformation, right: TypeInformation): TypeInformation {
  const side = (name: string, held: TypeInformation) => Types.NAMED(name, Types.OPTIONAL(held));
  return Types.POJO({ left: side("left", left), right: side("right", right) });
}

/** What was read, or a mismatch unless it has just one side. */
export function oneSide(type: TypeInformation, sides: object): object {
  if (sides instanceof Mismatch || "left" in sides !== "right" in sides) return sides;
  return new Mismatch(String(type), "left" in sides ? "both left and right" : "neither left nor right");
}
