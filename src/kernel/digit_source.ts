// Hot code: source text for the generated readers of text formats. Each piece adds the digits at `bytes[index]`
// to `number`, for as long as `hasRoom` holds, and uses `digit` as scratch.

/** A digit a step. It leaves the next byte, less 48, in `digit`. */
export function addDigits(index: string, hasRoom = "true"): string {
  return `for (; (digit = bytes[${index}] - 48) >>> 0 < 10 && ${hasRoom}; ${index}++) number = number * 10 + digit;`;
}

/** Four a step, for long fractions: pairs first, and then the two pairs. It leaves the last few. */
export function addFourDigits(index: string, hasRoom = "true"): string {
  const word = `(digit = view.getInt32(${index}, true) ^ 0x30303030)`;
  return `for (; ((${word} + 0x06060606 | digit) & 0xf0f0f0f0) === 0 && ${hasRoom}; ${index} += 4) {
    digit = Math.imul(digit, 10) + (digit >> 8) & 0x00ff00ff;
    number = number * 10000 + ((digit & 255) * 100 + (digit >> 16));
  }`;
}
