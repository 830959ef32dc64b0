// deno task test:browser
// Real Chromium uploads files through a plain HTML form.
import { assertEquals, assertMatch } from "@std/assert";
import { gzipSync } from "node:zlib";
import { RUNTIMES, serve } from "../support/runtimes.ts";
import { bytes } from "../support/streams.ts";
import { launchChromium } from "./chromium.ts";

const PEOPLE = Array.from({ length: 5000 }, (_, age) => ({ name: `Zoë, the ${age}th`, age }));
const CSV = `\uFEFFname,age\r\n${PEOPLE.map(({ name, age }) => `"${name}",${age}\r\n`).join("")}`;
/** The browser labels each by its name. */
const FILES = {
  "people.csv": CSV,
  '名簿 "1".txt': CSV,
  "people.xls": CSV,
  "people": CSV,
  "people.csv.gz": gzipSync(CSV),
};

for (const runtime of RUNTIMES) {
  Deno.test(`${runtime}: Chromium uploads a CSV through a form`, async (t) => {
    await using server = await serve(runtime, new URL("../forms/app.ts", import.meta.url));
    await using browser = await launchChromium();
    const page = await browser.newPage();
    const folder = await Deno.makeTempDir();

    async function submit(...names: string[]) {
      await page.goto(server.url);
      await page.locator("#people").setInputFiles(names.map((name) => `${folder}/${name}`));
      const [response] = await Promise.all([
        page.waitForResponse("**/csv"),
        page.locator("button").click(),
      ]);
      return { status: response.status(), ...await response.json() };
    }

    try {
      for (const [name, content] of Object.entries(FILES)) {
        await Deno.writeFile(`${folder}/${name}`, bytes(content));
        await t.step(name, async () => assertEquals(await submit(name), { status: 200, stored: PEOPLE }));
      }
      await t.step("no file, and two", async () => {
        const [none, two] = [await submit(), await submit("people.csv", "people.csv.gz")];
        assertEquals([none.status, none.stored, two.status, two.stored], [422, [], 422, PEOPLE]);
        assertMatch(none.detail, /no file/);
        assertMatch(two.detail, /more than one file/);
      });
    } finally {
      await Deno.remove(folder, { recursive: true });
    }
  });
}
