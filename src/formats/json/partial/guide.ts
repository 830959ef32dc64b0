// Says what may be shown of a value before the whole text has come. Whatever is shown must be in the last value too.

export interface Guide {
  /** The value of a complete text, or `undefined` to leave it for the last value. It throws if that does not fit. */
  whole(text: string): unknown;
  /** Whether a string is shown as it grows. */
  growsAsText(): boolean;
  /** The guide to an array's elements, if the array is shown before it is complete. */
  elements(): Guide | undefined;
  /** The same for an object. */
  members(): Members | Variants | undefined;
}

/** The field that a key stands for, unless it is not shown. The one at the position `likely` is tried first. */
export type Members = (key: string, likely: number) => Member | undefined;

export interface Member {
  readonly name: string;
  readonly guide: Guide;
  /** Its place among the fields that the type names. */
  readonly position?: number;
}

/** An object whose members are known only once its tag is. */
export interface Variants {
  readonly tag: string;
  choose(tagText: string): Members | undefined;
}

export const HIDDEN: Guide = {
  whole: () => undefined,
  growsAsText: () => false,
  elements: () => undefined,
  members: () => undefined,
};

/** Makes `find` run once, when it is first needed, since a type may hold itself. */
export function once<T>(find: () => T): () => T {
  let found: [T] | undefined;
  return () => (found ??= [find()])[0];
}
