// Every writer's first step: a record is checked against its type, and loses the fields that the type does not name.
import { type Checker, checker } from "../types/check.ts";
import { asWriteError, Mismatch } from "../types/mismatch.ts";
import { within } from "../types/refinement.ts";
import type { TypeInformation } from "../types/type_information.ts";
import { outputOf, type Reader } from "./output.ts";

function writeChecker(reader: Reader): Checker {
  return checker((inner, { validator, variant }) => {
    const output = (value: unknown): unknown => {
      try {
        return outputOf(validator, value, reader);
      } catch (thrown) {
        if (thrown instanceof Mismatch) return thrown;
        throw thrown;
      }
    };
    const write = within(variant, output);
    return (value, depth) => (value = write(value)) instanceof Mismatch ? value : inner(value, depth);
  }, { writes: true });
}

const forValidator = /* @__PURE__ */ writeChecker("validator");
const forProgram = /* @__PURE__ */ writeChecker("program");

/** The record as its type would read it back. Throws a TypeError that names the field if it does not fit. */
export function checkToWrite(type: TypeInformation, record: unknown): unknown {
  return run(forValidator, type, record);
}

/** The same for a store whose records are not validated again, so that a validator's output stays as it is. */
export function checkToStore(type: TypeInformation, record: unknown): unknown {
  return run(forProgram, type, record);
}

function run(checkerOf: Checker, type: TypeInformation, record: unknown): unknown {
  try {
    const checked = checkerOf(type)(record, 0);
    if (checked instanceof Mismatch) throw checked;
    return checked;
  } catch (error) {
    throw asWriteError(error);
  }
}
