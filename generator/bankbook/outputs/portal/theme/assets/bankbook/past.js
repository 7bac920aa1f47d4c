// The Records of a past day, in the shape of today's, from the days for which each Revision stood.
import { grouped } from "./grouping.js";

// The value of the last pair of day and value that had begun by a day.
export const valueOn = (pairs, day) => pairs.findLast(([first]) => first <= day)?.[1];

export async function dayInThePast(index, day) {
  const { stays, repos, lines, gaps, wordings, wordings_per_file: perFile } = await index.load("past/stays.json");
  const all = stays.flatMap(([first, last, id, type, days, facets, ruleIds], row) => (first <= day && day <= last ? [{ id, type, days, facets, ruleIds, row }] : []));
  const positions = new Map(all.map(({ id }, position) => [id, position]));
  const rulesOf = ({ ruleIds = [] }) => ruleIds.map((id) => positions.get(id)).filter((rule) => all[rule]?.type === "PolicyRule");
  const scope = {
    facets: [...grouped(all.keys(), (position) => all[position].facets)],
    orgWide: [...all.keys()].filter((position) => !all[position].facets.length),
    repos: repos.map(([repo, listings]) => [repo, valueOn(listings, day)]).filter(([, own]) => own),
    exceptions: [...grouped(all.keys(), (position) => rulesOf(all[position]))],
  };
  const card = async (position) => ({ ...all[position], ...(await index.inBatch("past/cards", index.manifest.cards_per_file, all[position].row)) });

  async function clauses(position) {
    const { wording } = await card(position);
    if (wordings.includes(wording)) return index.inBatch("past/clauses", perFile, wordings.indexOf(wording));
    return index.load(`clauses/${(await index.records()).findIndex(({ id }) => wording === `today:${id}`)}.json`);
  }
  const commits = lines.map(({ sources, commits }) => [sources, valueOn(commits, day)]).filter(([, commit]) => commit);
  return { all, scope, card, clauses, commits, gaps: gaps.filter(({ first, last }) => first <= day && day <= last) };
}
