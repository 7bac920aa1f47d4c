// What a Facet stands for, as model/facet_scopes.py worked it out. `scope` is the index's scope.json, or a past day's.
import { h, note } from "./dom.js";
import { linkTo } from "./live-list.js";
import { figure } from "./words.js";

const MOST_REPOS = 10;

// Some Facets with all that come with them, and those of them whose repos may be bound by more.
export function scopeOf(scope, named) {
  // A past day has no such table, so each of its Facets stands only for itself.
  const rows = named.map((facet) => scope.facetScopes?.find(([known]) => known === facet) ?? [facet, [], false]);
  return {
    facets: [...new Set([...named, ...rows.flatMap(([, others]) => others)])],
    partial: rows.filter(([, , isWhole]) => !isWhole).map(([facet]) => facet),
  };
}

// Gives a test for the Facets to offer beside a menu of repos. A register makes one for each repo, which would bury the rest.
export function isNoRepo({ repos }) {
  const ofRepos = new Set(repos.map(([name]) => `repo:${name}`));
  return (facet) => !ofRepos.has(facet);
}

// Says that a list for these Facets may lack what is for their repos' other Facets, and leads to each such repo's list.
export function partialNote(scope, named) {
  const { facets, partial } = scopeOf(scope, named);
  const repos = scope.repos.filter(([, own]) => partial.some((facet) => own.includes(facet)) && own.some((facet) => !facets.includes(facet)));
  const links = repos.slice(0, MOST_REPOS).map(([repo]) => [linkTo({ repo, facet: "" }, { class: "bb-chip" }, repo), " "]);
  const more = repos.length > MOST_REPOS && `and ${figure(repos.length - MOST_REPOS)} more`;
  const words = ` The repos of ${partial.join(", ")} have other scopes too. For a whole list, choose one: `;
  return repos.length > 0 && note([h("strong", {}, "This list may be partial."), words, links, more]);
}
