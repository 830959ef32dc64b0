// The CSV kernel's table, drawn once for both sides. It describes one file.
//
//   table:   the dialect | the habits so far | the row's width | the texts that may be null | openings | columns
//   column:  kind | slot | limit (a double) | choices | bare empty | quoted empty | proves | scale
//
// A row is a RECORD or a LIST. A RAW cell's first word is the index of a further slot, which has where the cell's
// text starts, and then where it ends with its flags below that.

/** Each is a byte, or -1. */
export const ROW_DELIMITER = 0;
export const ROW_QUOTE = 4;
export const ROW_COMMENT = 8;
export const ROW_MARK = 12;
export const ROW_TRIMS = 16;
export const ROW_IS_UTF8 = 20;
/** Which of MARK and ORDER the file has yet to prove. */
export const ROW_UNPROVED = 24;
/** How many cells a row must have, and how many it may. */
export const ROW_LEAST = 28;
export const ROW_MOST = 32;
/** How many fields the record has, or 0 if it is a list. */
export const ROW_FIELDS = 36;
/** A CHOICE node of the texts that may be null, and a bit for each of their lengths and first bytes. */
export const ROW_NULLS = 40;
export const ROW_NULL_LENGTHS = 44;
export const ROW_NULL_FIRSTS = 48;
/** Whether a row may have no cell for one of the fields. */
export const ROW_MAY_LACK = 52;
/** Any further cell goes by the last of them. */
export const ROW_COLUMN_COUNT = 56;
/** For each first byte of a title or a label of totals, in lower case, a bit for each second one. */
export const ROW_OPENINGS = 64;
export const ROW_COLUMNS = ROW_OPENINGS + 4 * 256;

/** How far the field's slot lies from the record's first. */
export const COLUMN_SLOT = 4;
/** The greatest magnitude of a number, or the most digits before a decimal's mark. */
export const COLUMN_LIMIT = 8;
export const COLUMN_CHOICES = 16;
/** Two words: what an empty cell is without quotes, and with them. Each is a marker, or 0 for empty text. */
export const COLUMN_EMPTY = 20;
/** What its cells may prove. */
export const COLUMN_PROVES = 28;
/** How many digits follow a decimal's mark, or -1 for any number of them. */
export const COLUMN_SCALE = 32;
export const COLUMN_BYTES = 40;

// A column has the kind of its slot, or one of these.

/** No field reads it. */
export const IGNORED = 0;
/** A decimal that is spelled as its value is, but for the mark. Its slot is TEXT. */
export const DECIMAL = -1;
/** A `Date` in ISO 8601. Its slot is a double of milliseconds. */
export const TIME = -2;

export const MARK = 1;
export const ORDER = 2;
/** A cell that holds several values may prove those however it is spelled. */
export const IN_ANY_SPELLING = 4;

/** The flags of a cell. */
export const QUOTED = 1;
export const ESCAPED = 2;
export const NOT_ASCII = 4;
export const FLAG_BITS = 3;

/** Wider than any spreadsheet, and small enough that a row of bare delimiters costs little memory. */
export const MAX_COLUMNS = 100_000;

/** In a row's entry: where the text of its first cell starts, or -1 if it has none of the openings; and its first text. */
export const MESSAGE_FIRST_CELL = 8;
export const MESSAGE_FIRST_TEXT = 9;
