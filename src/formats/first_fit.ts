// `ANY_OF` in a binary format: the options read the same bytes in turn, until one fits.
import { bestMismatch } from "../types/choices.ts";
import { Mismatch } from "../types/mismatch.ts";
import { charge, ENTRY, rewind, weighed } from "../weight.ts";

/** A position in one message. */
export interface Rewindable {
  at: number;
  trials?: Trials;
}

/** Lasts while a message's outermost `ANY_OF` is read. */
export interface Trials {
  /** How many values have been tried. */
  count: number;
  /** By `ANY_OF` and position, so that choices within choices are not made an exponential number of times. */
  readonly outcomes: Map<unknown, Map<number, { value: unknown; end: number }>>;
}

/** Each of `options` returns a value or a mismatch. `whole` describes a value that none got into. */
export function firstFit<Input extends Rewindable>(
  options: readonly ((input: Input) => unknown)[],
  whole: (input: Input) => Mismatch,
): (input: Input) => unknown {
  function choose(input: Input, { outcomes }: Trials): unknown {
    const start = input.at;
    const mismatches = [];
    for (const read of options) {
      const before = weighed();
      input.at = start;
      const value = read(input);
      if (!(value instanceof Mismatch)) return value;
      mismatches.push(value);
      // An outcome that is remembered may hold a part of what this option made.
      if (outcomes.size === 0) rewind(before);
    }
    return bestMismatch(mismatches, () => (input.at = start, whole(input)));
  }

  return (input) => {
    const { at: start, trials: outer } = input;
    const trials = input.trials ??= { count: 0, outcomes: new Map() };
    const count = ++trials.count;
    let outcome = trials.outcomes.get(options)?.get(start);
    if (!outcome) {
      const value = choose(input, trials);
      input.trials = outer;
      if (!outer || trials.count === count || input.at === start) return value;
      charge((value instanceof Mismatch ? 8 : 2) * ENTRY);
      outcome = { value, end: input.at };
      trials.outcomes.set(options, (trials.outcomes.get(options) ?? new Map()).set(start, outcome));
    }
    input.at = outcome.end;
    return outcome.value instanceof Mismatch ? outcome.value.copy() : outcome.value;
  };
}
