const generating = Function;
const refusing = new Proxy(Function, {
  construct() {
    throw new EvalError("Code generation is not allowed");
  },
});

/** Refuses `new Function` until it is disposed of, as Workers do after startup. */
export function withoutGeneration(): Disposable {
  globalThis.Function = refusing;
  return { [Symbol.dispose]: () => void (globalThis.Function = generating) };
}
