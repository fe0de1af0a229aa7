/** Caches every result for as long as the returned function exists. */
export function memoize<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const cache = new Map<Key, { value: Value }>();
  return (key) => {
    let entry = cache.get(key);
    if (!entry) cache.set(key, (entry = { value: compute(key) }));
    return entry.value;
  };
}

/** Caches each result for as long as its key object exists. */
export function memoizeWeak<Key extends object, Value extends object | string>(
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key) => {
    const value = cache.get(key) ?? compute(key);
    cache.set(key, value);
    return value;
  };
}

export function once<Value extends object>(compute: () => Value): () => Value {
  let cache: Value | undefined;
  return () => (cache ??= compute());
}

/** Caches only the most recently used results. For large values that are needed again soon or never. */
export function memoizeRecent<Key, Value extends object>(
  maxSize: number,
  compute: (key: Key) => Value,
): (key: Key) => Value {
  const cache = new Map<Key, Value>();
  return (key) => {
    const value = cache.get(key) ?? compute(key);
    cache.delete(key);
    cache.set(key, value);
    for (const oldest of cache.keys()) {
      if (cache.size <= maxSize) break;
      cache.delete(oldest);
    }
    return value;
  };
}
