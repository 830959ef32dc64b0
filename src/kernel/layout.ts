// The kernel's memory, drawn once for both sides: AssemblyScript and TypeScript import this same file.
// A word is 32 bits. Addresses and offsets are in bytes.
//
//   POWERS  SCALES  POOL_ENDS  MESSAGES  TABLES  STEPS      TAPE    INPUT    NARROW      WIDE
//   constants       what a call found    types   key order  values  a slice  ASCII text  UTF-16 text

/** For each power of ten from -MAX_POWER to MAX_POWER: its top 64 bits, and its nearest double. */
export const POWERS = 64;
export const MAX_POWER = 64;
/** The powers of ten from 0 to 8, a word each. */
export const SCALES = 3072;
/** Two words: how many characters NARROW and WIDE hold. */
export const POOL_ENDS = 4088;
export const MESSAGES = 4096;
export const TABLES = 1 << 15;
/** The orders in which keys have come, as `json/steps.ts` draws them. They are zeroed when the tables are dropped. */
export const STEPS = 2 << 18;
export const TAPE = 3 << 18;
export const INPUT = 2 << 20;
export const NARROW = 3 << 20;
export const WIDE = 4 << 20;
export const PAGES = 96;

/** No text is longer than its spelling, so the pools cannot fill. The rest is room for steps of 16 bytes. */
export const MAX_INPUT = (1 << 20) - 64;
export const MAX_MESSAGES = 512;
/** A deeper message is left to the plain decoder, which knows the real limit. */
export const MAX_NESTING = 64;

// A TABLE is a type, as a node for each of its parts. A node that has names goes on with a hash table of them.
//
//   node:   kind | count | limit (a double) | child | closed | required | BUCKET_COUNT entries | `count` entries
//   entry:  the address of its spelling | its length | child | the next entry in the bucket | required

export const NODE_COUNT = 4;
/** The greatest magnitude of a number. */
export const NODE_LIMIT = 8;
/** A list's element, or the value in a pair. For a union, a record with the tag as its one field. */
export const NODE_CHILD = 16;
/** Whether a key that the record does not name makes it RAW. */
export const NODE_CLOSED = 20;
/** How many of its fields a record must have, or else be RAW. */
export const NODE_REQUIRED = 24;
/** The address of the first entry with each hash, or 0. */
export const NODE_BUCKETS = 32;
export const BUCKET_COUNT = 64;
export const NODE_ENTRIES = NODE_BUCKETS + 4 * BUCKET_COUNT;

export const ENTRY_SPELLING = 0;
export const ENTRY_LENGTH = 4;
export const ENTRY_CHILD = 8;
export const ENTRY_NEXT = 12;
export const ENTRY_REQUIRED = 16;
/** With less, a record could have slots beyond the 16 bits that `json/steps.ts` has for their offset. */
export const ENTRY_BYTES = 64;

// The TAPE has a slot of two words for each value. The kind of its node says what they hold. Slots refer to one
// another by their index in words.

export const SLOT_BYTES = 8;

/** Its start and end in NARROW; or its start, inverted, and its end in WIDE. */
export const TEXT = 1;
/** A 64-bit integer. */
export const INTEGER = 2;
/** An integer, as a double. */
export const WHOLE = 3;
/** A double. */
export const FLOAT = 4;
/** 0 or 1 | 0 */
export const FLAG = 5;
/** Which of the node's names | 0 */
export const CHOICE = 6;
/** Always a marker. */
export const OPAQUE = 7;
/** The first of a slot for each field | 0 */
export const RECORD = 8;
/** The first of a slot for each of the variant's fields | which variant */
export const UNION = 9;
/** As a LIST, whose elements are a key and its value in turn. The key's node is the child of the one entry. */
export const PAIRS = 10;
/** As a RECORD, but its fields go by position. */
export const TUPLE = 11;
/** The first element | how many. An element is two slots: its value, and then the next element | nothing. */
export const LIST = 12;

// Any slot may hold a marker in its second word instead. No value has one there, as a double would be NaN.

/** Well formed, but for the plain decoder to read or refuse. The first word is where it begins in INPUT. */
export const RAW = 0x7ffffffd;
/** As RAW, and it is null. */
export const NULL = 0x7ffffffe;
/** An optional field that the message lacks. */
export const ABSENT = 0x7fffffff;

// MESSAGES has an entry for each message, which begins with the slot of its value. Its parts are counted in words,
// and the positions in them from INPUT.

/** Where it begins, with any prefix, and how many line feeds come before that. */
export const MESSAGE_OFFSET = 2;
export const MESSAGE_LINE = 3;
/** The message itself. */
export const MESSAGE_START = 4;
export const MESSAGE_END = 5;
/** Where reading goes on after it, and how many line feeds come before that. */
export const MESSAGE_NEXT = 6;
export const MESSAGE_NEXT_LINE = 7;
/** An event's name and id, as TEXT slots. */
export const MESSAGE_EVENT = 8;
export const MESSAGE_ID = 10;
/** What its values usually weigh, and the most that they can. RAW values charge for themselves. */
export const MESSAGE_WEIGHT = 12;
export const MESSAGE_MAX_WEIGHT = 13;
export const MESSAGE_WORDS = 14;
