// How messages may follow one another, for a decoder that finds them by itself. The kernel imports this file too.

/** One message is all of the input. */
export const ALONE = 0;
/** Each ends with a line feed. */
export const LINES = 1;
/** Each is the one line of data in a server-sent event. */
export const EVENTS = 2;
/** Each follows a comma in a JSON array. */
export const ELEMENTS = 3;
/** Each is a JSON object, with nothing but white space before it. */
export const OBJECTS = 4;
/** Each is a row of CSV, with its line end. */
export const ROWS = 5;
/** Each follows its length, as four bytes in either order or as a varint. */
export const AFTER_U32BE = 6;
export const AFTER_U32LE = 7;
export const AFTER_VARINT = 8;
