import type { TypeInformation } from "../../../mod.ts";
import { type Limits, Summary } from "./summary.ts";
import { typeOfSummary } from "./typing.ts";

/** Each takes up to a kilobyte. */
const MAX_SUMMARIES = 16_000;
const COUNT_EVERY = 4000;

/** Summarises any number of untyped values in bounded memory. */
export class Survey {
  readonly #limits: Limits = { isTight: false, groups: 64, keys: 1000, depth: 32, made: 0 };
  readonly #root = new Summary(this.#limits, 0);

  add(value: unknown): void {
    const limits = this.#limits;
    this.#root.add(value);
    if (limits.made < COUNT_EVERY) return;
    // Unions are given up first, then fields for maps, and last the difference between levels.
    while (this.#root.trim() > MAX_SUMMARIES) {
      if (!limits.isTight) limits.isTight = true;
      else if (limits.groups > 1) limits.groups >>= 1;
      else if (limits.keys > 0) limits.keys >>= 1;
      else limits.depth >>= 1;
    }
    limits.made = 0;
  }

  /** `isText` says that numbers came as digits, and not as floats. */
  result(isText: boolean): { type: TypeInformation; hasNanoseconds: boolean } {
    return { type: typeOfSummary(this.#root, isText), hasNanoseconds: this.#root.hasNanoseconds };
  }
}
