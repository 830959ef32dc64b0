/** The wait that a Retry-After header asks for, as a number of seconds or a date. It is 0 for anything else. */
export function retryAfterMs(header: unknown): number {
  const value = String(header);
  return /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now() || 0;
}
