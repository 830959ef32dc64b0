import {
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  isSpace,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "../../../bytes/ascii.ts";
import { DeserializationError } from "../../../errors.ts";
import { MAX_DEPTH, tooDeep } from "../../../limits.ts";
import { formatPath } from "../../../types/mismatch.ts";
import { OpenArray, type OpenContainer, OpenObject } from "./containers.ts";
import type { Guide } from "./guide.ts";
import { GrowingString, type Token, WholeValue } from "./tokens.ts";

type Expecting = "value" | "key" | "colon" | "comma";

/** Builds a value from pieces of its text, and looks at each character once. */
export class PartialBuilder {
  /** Whether anything was added since the last `snapshot`. */
  grown = false;
  /** How many values were begun. */
  count = 0;
  readonly #root: Guide;
  readonly #open: OpenContainer[] = [];
  #expecting: Expecting = "value";
  #token?: Token;
  #ended = false;

  constructor(root: Guide) {
    this.#root = root;
  }

  /** What a `snapshot` costs, in array elements. */
  get width(): number {
    let width = 0;
    for (const container of this.#open) width += container.width;
    return width;
  }

  /** Throws a DeserializationError for a part that does not fit, and a SyntaxError where only the decoder can go on. */
  push(piece: string): void {
    for (let i = 0; i < piece.length && !this.#ended;) {
      if (this.#token) {
        if ((i = this.#readToken(this.#token, piece, i)) < 0) return;
      } else {
        const code = piece.charCodeAt(i);
        if (isSpace(code) || this.#take(code)) i++;
      }
    }
  }

  /** The value so far. It shares what is complete with later ones, and is never changed. */
  snapshot(): unknown {
    this.grown = false;
    let value: unknown = this.#expecting === "value" && this.#token instanceof GrowingString
      ? this.#token.text
      : undefined;
    for (let i = this.#open.length - 1; i >= 0; i--) value = this.#open[i].copy(value);
    return value;
  }

  get #top(): OpenContainer | undefined {
    return this.#open.length ? this.#open[this.#open.length - 1] : undefined;
  }

  /** Returns whether the character was used up. */
  #take(code: number): boolean {
    const top = this.#top;
    const inObject = top instanceof OpenObject;
    const expecting = this.#expecting;
    if (top && code === (inObject ? CLOSE_BRACE : CLOSE_BRACKET)) {
      if (inObject && expecting !== "key" && expecting !== "comma") throw new SyntaxError();
      this.#add(this.#open.pop()!.close(), false);
    } else if (expecting === "value") return this.#begin(code, top?.guide ?? this.#root);
    else if (expecting === "key" && code === QUOTE) this.#token = new GrowingString();
    else if (expecting === "colon" && code === COLON) this.#expecting = "value";
    else if (expecting === "comma" && code === COMMA) this.#expecting = inObject ? "key" : "value";
    else throw new SyntaxError();
    return true;
  }

  #begin(code: number, guide: Guide): boolean {
    const elements = code === OPEN_BRACKET && guide.elements();
    const members = code === OPEN_BRACE && guide.members();
    this.count++;
    if (elements) this.#open.push(new OpenArray(elements));
    else if (members) {
      this.#open.push(new OpenObject(members));
      this.#expecting = "key";
    } else if (code === QUOTE && guide.growsAsText()) this.#token = new GrowingString();
    else {
      this.#token = new WholeValue();
      return false;
    }
    if (this.#open.length > MAX_DEPTH) throw tooDeep();
    // An object that waits for its tag is not shown yet.
    if (!members || typeof members === "function") this.grown = true;
    return true;
  }

  #readToken(token: Token, piece: string, start: number): number {
    const before = token.text.length;
    const end = token.read(piece, start);
    const isGrowing = token instanceof GrowingString;
    if (isGrowing && this.#expecting === "value" && token.text.length > before) this.grown = true;
    if (end < 0) return end;

    this.#token = undefined;
    const top = this.#top;
    if (this.#expecting === "key") {
      (top as OpenObject).setKey(token.text);
      this.#expecting = "colon";
    } else if (isGrowing) this.#add(token.text, false);
    // A whole text that was only gathered may be prose, which the decoder can tell at once.
    else if (!token.text || !top) throw new SyntaxError();
    else {
      try {
        this.#add(top.guide.whole(token.text), true);
      } catch (error) {
        throw this.#located(error);
      }
    }
    return end;
  }

  #add(value: unknown, isNew: boolean): void {
    const top = this.#top;
    this.#expecting = "comma";
    if (top?.add(value) && isNew) this.grown = true;
    // The whole value is left to the decoder, which checks it.
    if (!top) [this.#ended, this.grown] = [true, false];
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
