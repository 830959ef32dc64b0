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
