// Which Records are for a reader: the twin of model/scope.py. `scope` is the index's scope.json, or a past day's.

// Gives a function from a reader's Facets to the positions of the Records that are org-wide or have one of them.
export function inScopeOf(scope) {
  const held = new Map(scope.facets);
  return (facets) => new Set([...scope.orgWide, ...facets.flatMap((facet) => held.get(facet) ?? [])]);
}
