// Finds the passage of a Record or a page that best answers a query.
import { clausesFrom } from "./clauses.js";
import { h } from "./dom.js";
import { bestStretch, excerpt, marked, matchesIn } from "./highlight.js";

// Beyond this a Record is a dump, and typing must stay quick.
const MOST_CHARACTERS = 100_000;
// A sentence says more than a line of code or an aside, or than a heading with no such word under it.
const CODE_SHARE = 0.7;
const HEADING_SHARE = 0.9;
const LONGEST_LEAD_IN = 120;

// Each Clause that is not a heading, with the heading above it. On a hand-written page, only a heading has an anchor.
function* passagesOf(clauses) {
  let section = { heading: "", anchor: "" };
  let characters = 0;
  for (const clause of clauses) {
    const { kind, id, text } = clause;
    if (kind === "h") section = { heading: text, anchor: id };
    else yield { ...clause, section, anchor: id || section.anchor };
    if ((characters += text.length) > MOST_CHARACTERS) return;
  }
}

// The lead-ins between a Clause and its heading, outermost first. It is a long one's end that leads on.
function leadInsOf({ parent }) {
  if (!parent || parent.kind === "h") return [];
  const { text } = parent;
  return [...leadInsOf(parent), text.length > LONGEST_LEAD_IN ? text.slice(-LONGEST_LEAD_IN).replace(/^\S* |^/, "…") : text];
}

// Gives the end of a link to the passage as `fragment`, and `words` to show, which begin with its heading and lead-ins.
// Gives null if the body has none of the terms.
export async function bestPassage(index, position, terms) {
  const clauses = clausesFrom(await index.load(`clauses/${position}.json`));
  let best = { worth: 0 };
  for (const passage of passagesOf(clauses)) {
    const { section, text, kind, aside } = passage;
    section.matches ??= matchesIn(section.heading, terms).map((match) => ({ ...match, worth: match.worth * HEADING_SHARE }));
    const worth = bestStretch(text, terms, section.matches).worth * (kind === "c" || aside ? CODE_SHARE : 1);
    if (worth > best.worth) best = { ...passage, worth };
  }
  if (!best.worth) return null;
  const above = [best.section.heading, ...leadInsOf(best)].filter(Boolean);
  const name = above.map((words) => [h("span", { class: "bb-hit__section" }, marked(words, terms)), " "]);
  const aside = best.aside && [h("span", { class: "bb-pill bb-pill--memory" }, `${best.aside}, not a duty`), " "];
  return { fragment: best.anchor ? `#${encodeURIComponent(best.anchor)}` : "", words: [aside, name, excerpt(best.text, terms)] };
}
