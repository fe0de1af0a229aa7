/** `Map.groupBy`, which Node 20 lacks. */
export function groupBy<Item, Key>(items: Iterable<Item>, getKey: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = getKey(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Like `groupBy`, for items that belong to any number of groups. */
export function groupByEach<Item, Key>(items: readonly Item[], getKeys: (item: Item) => Key[]): Map<Key, Item[]> {
  const pairs = items.flatMap((item) => getKeys(item).map((key) => ({ key, item })));
  return new Map([...groupBy(pairs, ({ key }) => key)].map(([key, group]) => [key, group.map(({ item }) => item)]));
}

/** One item for each key: the last one, in the position of the first. */
export const uniqueBy = <Item>(items: readonly Item[], getKey: (item: Item) => unknown): Item[] => [
  ...new Map(items.map((item) => [getKey(item), item])).values(),
];

/** The first index that passes, or `length` if none does. If an index passes, all later ones must pass too. */
export function binarySearch(length: number, passes: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
