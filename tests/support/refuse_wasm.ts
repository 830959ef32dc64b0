// Preloaded by `deno task test:plain`: refuses to compile Wasm, as a browser's policy may.
Object.assign(WebAssembly, {
  Module: function () {
    throw new WebAssembly.CompileError("Wasm code generation is not allowed");
  },
});
