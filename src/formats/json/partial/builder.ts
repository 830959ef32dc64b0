import { COLON, COMMA, isSpace, OPEN_BRACE, OPEN_BRACKET, QUOTE } from "../../../bytes/ascii.ts";
import { DeserializationError } from "../../../errors.ts";
import { MAX_DEPTH, tooDeep } from "../../../limits.ts";
import { formatPath } from "../../../types/mismatch.ts";
import { OpenArray, type OpenContainer, OpenObject } from "./containers.ts";
import type { Guide } from "./guide.ts";
import { GrowingString, WholeValue } from "./tokens.ts";

/** What comes next: the start of a token, or the rest of one. */
type Expecting =
  | "value"
  | "key"
  | "colon"
  | "comma"
  | "restOfKey"
  | "restOfString"
  | "restOfValue"
  | "nothing";

/** Builds a value from pieces of its text, and looks at each character once. */
export class PartialBuilder {
  /** Whether anything was added since the last `snapshot`. */
  grown = false;
  /** How many values were begun. */
  count = 0;
  readonly #root: Guide;
  readonly #open: OpenContainer[] = [];
  /** The last of them. */
  #top?: OpenContainer;
  #expecting: Expecting = "value";
  readonly #string = new GrowingString();
  readonly #whole = new WholeValue();

  constructor(root: Guide) {
    this.#root = root;
  }

  /** What a `snapshot` costs, in array elements. */
  get width(): number {
    let width = 0;
    for (let i = 0; i < this.#open.length; i++) width += this.#open[i].width;
    return width;
  }

  /** Throws a DeserializationError for a part that does not fit, and a SyntaxError where only the decoder can go on. */
  push(piece: string): void {
    let i = 0;
    switch (this.#expecting) {
      case "restOfKey":
        i = this.#readKey(piece, 0);
        break;
      case "restOfString":
        i = this.#readString(piece, 0);
        break;
      case "restOfValue":
        i = this.#readWhole(piece, 0);
    }
    while (i >= 0 && i < piece.length && this.#expecting !== "nothing") i = this.#take(piece, i);
  }

  /** The value so far. It shares what is complete with later ones, and is never changed. */
  snapshot(): unknown {
    this.grown = false;
    let value: unknown = this.#expecting === "restOfString" ? this.#string.text : undefined;
    for (let i = this.#open.length - 1; i >= 0; i--) value = this.#open[i].copy(value);
    return value;
  }

  /** Takes the token at `i`. Like each of the readers, it returns where that ends, or -1 if it goes on. */
  #take(piece: string, i: number): number {
    const code = piece.charCodeAt(i);
    const expecting = this.#expecting;
    if (code === COLON && expecting === "colon") this.#expecting = "value";
    else if (code === COMMA && expecting === "comma") this.#expecting = this.#top!.awaits;
    else if (code === QUOTE && expecting === "key") return this.#readKey(piece, i + 1);
    else if (code === this.#top?.closer && (expecting === "comma" || expecting === this.#top.awaits)) {
      const value = this.#open.pop()!.close();
      this.#top = this.#open.at(-1);
      this.#add(value, false);
    } else if (isSpace(code)) return i + 1;
    else if (expecting === "value") return this.#begin(code, piece, i);
    else throw new SyntaxError();
    return i + 1;
  }

  #begin(code: number, piece: string, i: number): number {
    const guide = this.#top?.guide ?? this.#root;
    this.count++;
    if (code === QUOTE && guide.growsAsText()) {
      this.grown = true;
      return this.#readString(piece, i + 1);
    }
    const elements = code === OPEN_BRACKET && guide.elements();
    const members = code === OPEN_BRACE && guide.members();
    const container = elements ? new OpenArray(elements) : members && new OpenObject(members);
    if (!container) return this.#readWhole(piece, i);
    if (this.#open.push(this.#top = container) > MAX_DEPTH) throw tooDeep();
    this.#expecting = container.awaits;
    // An object that waits for its tag is not shown yet.
    if (!members || typeof members === "function") this.grown = true;
    return i + 1;
  }

  #readKey(piece: string, start: number): number {
    const end = this.#string.read(piece, start);
    this.#expecting = end < 0 ? "restOfKey" : "colon";
    if (end >= 0) (this.#top as OpenObject).setKey(this.#string.take());
    return end;
  }

  #readString(piece: string, start: number): number {
    const before = this.#string.text.length;
    const end = this.#string.read(piece, start);
    if (this.#string.text.length > before) this.grown = true;
    if (end < 0) this.#expecting = "restOfString";
    else this.#add(this.#string.take(), false);
    return end;
  }

  #readWhole(piece: string, start: number): number {
    const end = this.#whole.read(piece, start);
    this.#expecting = "restOfValue";
    if (end < 0) return end;
    const text = this.#whole.take();
    // A whole text that was only gathered may be prose, which the decoder can tell at once.
    if (!text || !this.#top) throw new SyntaxError();
    try {
      this.#add(this.#top.guide.whole(text), true);
    } catch (error) {
      throw this.#located(error);
    }
    return end;
  }

  #add(value: unknown, isNew: boolean): void {
    const top = this.#top;
    this.#expecting = top ? "comma" : "nothing";
    // The whole value is left to the decoder, which checks it.
    if (!top) this.grown = false;
    else if (top.add(value) && isNew) this.grown = true;
  }

  /** A part's error, with its path in the whole. */
  #located(error: unknown): unknown {
    if (!(error instanceof DeserializationError)) return error;
    if (error.code === "malformed") return new SyntaxError();
    if (!error.path) return error;
    const path = formatPath(this.#open.map(({ step }) => step)) + error.path.slice(1);
    const reason = error.reason.replace(` at ${error.path}`, () => ` at ${path}`);
    return new DeserializationError(error.code, reason, { path, cause: error.cause });
  }
}
