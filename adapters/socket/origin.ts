/** The other origins whose pages may connect: one, such as `"https://app.example"`, a list, `"*"`, or a test. */
export type OriginPolicy<C> =
  | string
  | readonly string[]
  | ((origin: string, c: C) => boolean | Promise<boolean>);

/**
 * Browsers send cookies with a WebSocket from any page, and CORS does not apply. They also name the page's
 * origin, which other clients need not do.
 */
export async function allowsOrigin<C>(
  request: Request,
  policy: OriginPolicy<C> = [],
  c: C,
): Promise<boolean> {
  const origin = request.headers.get("origin");
  if (origin === null || isOwn(origin, new URL(request.url))) return true;
  if (typeof policy === "function") return await policy(origin, c);
  return [policy].flat().some((allowed) => allowed === "*" || allowed === origin);
}

/** Behind a proxy that ends TLS, a request from the site's own https pages arrives as plain http. */
function isOwn(origin: string, { protocol, host }: URL): boolean {
  const secure = protocol === "https:" || protocol === "wss:";
  return origin === `https://${host}` || (!secure && origin === `http://${host}`);
}
