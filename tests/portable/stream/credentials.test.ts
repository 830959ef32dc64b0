import { assertEquals } from "@std/assert";
import { decode, fromEventSource, JsonDeserializationSchema, Types } from "../../../mod.ts";
import { drain, text } from "../../support/streams.ts";

const schema = new JsonDeserializationSchema(Types.POJO({ n: Types.INT }), {
  remoteError: ({ error }) => error,
});

/** The errors that `decode` and a live source give for this answer to this URL. */
async function errorsFor(body: string, status: number, url = "https://api.example/") {
  const headers = { "content-type": "text/event-stream" };
  const answer = () => Object.defineProperty(new Response(body, { status, headers }), "url", { value: url });
  const streams = [decode(answer(), schema), fromEventSource(url, schema, { fetch: answer })];
  return (await Promise.all(streams.map(drain))).map(({ error }) => error!);
}

async function assertQuoted(said: string, quoted: string, url?: string) {
  for (const { reason, bytes } of await errorsFor(said, 400, url)) {
    assertEquals([reason, text(bytes)], [`the server answered 400: ${quoted}`, quoted]);
  }
}

Deno.test("a credential that the server's text names, or that has a known form, is masked", async () => {
  for (
    const [template, secret] of [
      ["bad header: Bearer @", "b-55d0a1c4e9b7"],
      ["Authorization: Basic @=", "YW5uOnBhc3N3b3JkMTI"],
      ['{"access_token":"@","code":42}', "averylongopaquevalue"],
      ["Incorrect API key provided: @ (see the docs)", "k3y-0f-m1ne"],
      ["GET /v1?symbol=BTCUSD&api_key=@&limit=5", "abc12345"],
      ["@ is not known", "sk-proj-AbCdEfGhIj"],
      ["could not verify @", "eyJhbGciOiJIUzI1NiJ9.e30.c2ln"],
    ]
  ) await assertQuoted(template.replace("@", secret), template.replace("@", "***"));
});

Deno.test("a credential from the URL is masked wherever it stands", async () => {
  const url = "https://api.example/v3/9aa3d95b3bc440fa88ea12eaa4456161?token=open%2Fsesame&key=abc";
  await assertQuoted("no open/sesame, open%2Fsesame or abc in abcd", "no ***, *** or *** in abcd", url);
  await assertQuoted("no project 9aa3d95b3bc440fa88ea12eaa4456161", "no project ***", url);
  for (const { reason } of await errorsFor(`${"-".repeat(280)}9aa3d95b3bc440fa88ea12eaa4456161`, 400, url)) {
    assertEquals(reason.slice(-7), "-***...");
  }
});

Deno.test("plain words are not masked, though the URL holds them", async () => {
  const url = "https://api.example/models/gemini-2.5-flash:streamGenerateContent" +
    "?symbol=BTC-27DEC24-100000-C&channel=orderbook&author=tolkien&keyword=hobbits&cursor=1725911162329308";
  for (
    const said of [
      "unknown symbol BTC-27DEC24-100000-C on channel orderbook",
      "no hobbits by tolkien after 1725911162329308 in gemini-2.5-flash:streamGenerateContent",
      "the token expired: use Bearer authentication, with max_tokens: 4096 and key 123456789",
    ]
  ) await assertQuoted(said, said, url);
});

Deno.test("an error inside the stream is masked too, and a bad message only for a known credential", async () => {
  for (const error of await errorsFor('data: {"error":"bad key sk-AbCdEfGhIj"}\n\n', 200)) {
    assertEquals([error.code, text(error.bytes), error.cause], [
      "remote",
      '{"error":"bad key ***"}',
      undefined,
    ]);
  }
  const data = '{"n":"open-sesame","key":"user-12345678"}';
  for (const error of await errorsFor(`data: ${data}\n\n`, 200, "https://api.example/?token=open-sesame")) {
    assertEquals([text(error.bytes), error.message.includes("sesame")], [
      data.replace("open-sesame", "***"),
      false,
    ]);
  }
});
