import { assertEquals } from "@std/assert";
import { serveOnWorkerd } from "../support/runtimes.ts";
import { HAS_KERNEL } from "../support/kernel.ts";

Deno.test("Deno has the kernel", () => assertEquals(HAS_KERNEL, true));

for (const [compatibilityDate, byKernel] of [["2026-12-17", 18], ["2025-06-01", 18], ["2025-01-01", 0]]) {
  Deno.test(`workerd at ${compatibilityDate} reads rightly, and ${byKernel} messages by the kernel`, async () => {
    await using worker = await serveOnWorkerd(new URL("app.mjs", import.meta.url), {
      config: { compatibilityDate },
      build: { ignoreAnnotations: true },
    });
    assertEquals(await (await fetch(worker.url)).json(), { right: true, byKernel });
  });
}
