// Runs one target.
/// <reference lib="deno.worker" />
import { messageOf } from "../../src/errors.ts";
import { bytes, concat } from "../support/streams.ts";
import { Mutator } from "./mutate.ts";
import { Progress, showInput } from "./progress.ts";
import { Random } from "./random.ts";
import type { Outcome, Subject } from "./subject.ts";

export interface Job {
  readonly module: string;
  readonly runs: number;
  readonly seed: number;
  readonly shared: SharedArrayBuffer;
}

/** Each new kind of finding as it is met, and then the counts. */
export type Report = { finding: string } | { accepted: number; failed: number };

const MAX_FINDINGS = 10;
const MAX_SHRINK_ATTEMPTS = 3000;

// Most inputs are refused, and a long trace would cost more than the rest of the run.
Error.stackTraceLimit = 4;

const report = (message: Report) => self.postMessage(message);

/** A message without what it quotes from the input. */
function gist(message: string): string {
  return message.split(/["'\n]|, got |, after | at \$/)[0].replace(/\d+/g, "").slice(0, 80);
}

self.onmessage = async ({ data: { module, runs, seed, shared } }: MessageEvent<Job>) => {
  const { default: subjects }: { default: Subject[] } = await import(module);
  const progress = new Progress(shared);
  const random = new Random(seed);
  const mutators = subjects.map((subject) => new Mutator(subject, random));

  /** The outcome, or why an oracle failed. `choices` seeds what the check picks, such as a chunking. */
  async function attempt(subject: Subject, input: Uint8Array, choices: number): Promise<Outcome | string> {
    progress.start(input);
    try {
      return await subject.check(input, new Random(choices));
    } catch (error) {
      return messageOf(error);
    }
  }

  /** Drops ever smaller pieces of the input, for as long as it fails in the same way. */
  async function shrink(subject: Subject, input: Uint8Array, choices: number, why: string): Promise<string> {
    let attempts = MAX_SHRINK_ATTEMPTS;
    for (let size = input.length >> 1; size > 0; size = size > 8 ? size >> 1 : size - 1) {
      for (let at = 0; at < input.length && attempts-- > 0;) {
        const smaller = concat(input.subarray(0, at), input.subarray(at + size));
        const result = await attempt(subject, smaller, choices);
        if (typeof result === "string" && gist(result) === gist(why)) [input, why] = [smaller, result];
        else at += size;
      }
    }
    return `${subject.name}: ${why}\n  ${showInput(input)}`;
  }

  // Mutations of an input that is refused anyway would test little. Other choices might set a limit that it passes.
  for (const subject of subjects) {
    for (const input of subject.seeds) {
      const result = await attempt(subject, bytes(input), 1);
      const problem = typeof result === "string" ? result : result.errors[0]?.message;
      if (problem) reportError(new Error(`a seed of ${subject.name} is not accepted: ${problem}`));
    }
  }

  const findings = new Set<string>();
  let [accepted, failed] = [0, 0];
  for (let run = 0; run < runs; run++) {
    const [subject, mutator] = [subjects[run % subjects.length], mutators[run % subjects.length]];
    const [input, choices] = [mutator.next(), random.below(2 ** 32)];
    const result = await attempt(subject, input, choices);
    if (typeof result !== "string") {
      const [error] = result.errors;
      mutator.learn(error && gist(error.reason));
      if (!error) accepted++;
      continue;
    }
    failed++;
    if (findings.has(gist(result)) || findings.size === MAX_FINDINGS) continue;
    findings.add(gist(result));
    report({ finding: await shrink(subject, input, choices, result) });
  }
  report({ accepted, failed });
};
