// Where the parts of a Zstandard frame lie (RFC 8878), for those who must find its end without an engine.

const FLAG = { singleSegment: 0x20, checksum: 4 };
const RUN_LENGTH_BLOCK = 1;

export const BLOCK_HEADER_BYTES = 3;

/** The length of each optional part of a frame, by the descriptor byte that follows its magic. */
export interface FrameLayout {
  /** These three follow the descriptor, in this order. */
  readonly windowLength: number;
  readonly dictionaryLength: number;
  readonly sizeLength: number;
  /** This follows the last block. */
  readonly checksumLength: number;
}

export function frameLayout(descriptor: number): FrameLayout {
  const singleSegment = (descriptor & FLAG.singleSegment) !== 0;
  return {
    windowLength: singleSegment ? 0 : 1,
    dictionaryLength: [0, 1, 2, 4][descriptor & 3],
    sizeLength: [singleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6],
    checksumLength: descriptor & FLAG.checksum ? 4 : 0,
  };
}

/** How many bytes follow a block's header, and whether the block is its frame's last. */
export function blockLayout(header: number): { length: number; isLast: boolean } {
  return { length: (header >> 1 & 3) === RUN_LENGTH_BLOCK ? 1 : header >> 3, isLast: (header & 1) === 1 };
}
