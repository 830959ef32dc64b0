// Import this before the library. It counts the messages that kernels report, from outside.
export const probe = { messages: 0 };

WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, parts) {
    const instance = new Instance(...parts);
    const { read } = instance.exports;
    if (!read) return instance;
    const counting = (...given) => {
      const count = read(...given);
      probe.messages += count;
      return count;
    };
    return { exports: { read: counting } };
  },
});
