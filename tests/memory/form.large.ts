// Too slow for the default suite: deno task test:large
import { assert, assertEquals } from "@std/assert";
import { MIB, serveSmall } from "../soak/server.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { bytes } from "../support/streams.ts";

const ROWS_IN_CHUNK = 100;
const CHUNK = bytes(`${"x".repeat(998)}\r\n`.repeat(ROWS_IN_CHUNK));
/** The file has 200 MB, and the text field before it 100. */
const CHUNKS = { field: 1000, file: 2000 };

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: a form with a 200 MB file passes in flat memory`, async () => {
    await using server = await serveSmall(runtime);
    const idle = await server.weigh();
    const growth: number[] = [];
    async function* content(chunks: number) {
      for (let i = 1; i <= chunks; i++) {
        yield CHUNK;
        if (i % 250 === 0) growth.push(Math.round(((await server.weigh()).live - idle.live) / MIB));
      }
    }
    async function* form() {
      yield bytes('--edge\r\nContent-Disposition: form-data; name="note"\r\n\r\n');
      yield* content(CHUNKS.field);
      yield bytes('\r\n--edge\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\na\r\n');
      yield* content(CHUNKS.file);
      yield bytes("\r\n--edge--\r\n");
    }
    const response = await fetch(`${server.url}csv`, {
      method: "POST",
      headers: { "content-type": "multipart/form-data; boundary=edge" },
      body: ReadableStream.from(form()),
    });
    assertEquals(await response.json(), { accepted: CHUNKS.file * ROWS_IN_CHUNK, rejected: 0, ended: false });
    console.log(`MiB in the isolate's heap and buffers, above idle: ${growth}`);
    assert(growth.length === 12 && Math.max(...growth) < 32);
  });
}
