import { ZERO } from "../../bytes/ascii.ts";

export {
  BACKSLASH,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  CR,
  DOT,
  LF,
  MINUS,
  OPEN_BRACE,
  OPEN_BRACKET,
  PLUS,
  QUOTE,
  SPACE,
  TAB,
  ZERO,
} from "../../bytes/ascii.ts";
export const BACKSPACE = 0x08;
export const FORM_FEED = 0x0c;
export const SLASH = 0x2f;
export const LETTER_A = 0x61;
export const LETTER_B = 0x62;
export const LETTER_E = 0x65;
export const LETTER_F = 0x66;
export const LETTER_N = 0x6e;
export const LETTER_R = 0x72;
export const LETTER_T = 0x74;
export const LETTER_U = 0x75;
/** The bit that makes a letter lower case. */
export const LOWER_CASE = 0x20;

export function isDigit(byte: i32): bool {
  return <u32> (byte - ZERO) < 10;
}
