// `deno task` runs in the project's folder, but a path is meant from where it was typed.
Deno.chdir(Deno.env.get("INIT_CWD") ?? ".");
await import("./main.ts");
