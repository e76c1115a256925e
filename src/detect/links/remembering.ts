// Caches work on host names, which repeat within a message and between messages.
// Memory is bounded whatever the senders write.

const MAX_HOSTS = 4096;
/** RFC 1035 2.3.4. A longer name exists nowhere, and is not worth its memory. */
export const MAX_HOST_CHARACTERS = 253;

/** Starts afresh when full: a miss costs microseconds, which is about what keeping an order of use would. */
export function remembering<Value extends object>(compute: (host: string) => Value): (host: string) => Value {
  const known = new Map<string, Value>();
  return (host) => {
    if (host.length > MAX_HOST_CHARACTERS) return compute(host);
    let value = known.get(host);
    if (value === undefined) {
      if (known.size >= MAX_HOSTS) known.clear();
      // V8 keeps a substring as a view of its parent, which here can be a whole message: keep a copy instead.
      const copy = Buffer.from(host).toString();
      value = compute(copy);
      known.set(copy, value);
    }
    return value;
  };
}
