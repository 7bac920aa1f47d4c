// Gives a Map from each key to the items that have it, in their order. An item may have several keys, or none.
export function grouped(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

// Items that follow one another and have the same key, as pairs of the key and the items.
export function runsOf(items, keyOf) {
  const runs = [];
  for (const item of items) {
    if (!runs.length || runs.at(-1)[0] !== keyOf(item)) runs.push([keyOf(item), []]);
    runs.at(-1)[1].push(item);
  }
  return runs;
}

// Gives a function from a reader's Facets to the positions of the Records that are org-wide or have one of them.
// `scope` is the index's scope.json, or a past day's.
export function inScopeOf(scope) {
  const held = new Map(scope.facets);
  return (facets) => new Set([...scope.orgWide, ...facets.flatMap((facet) => held.get(facet) ?? [])]);
}
