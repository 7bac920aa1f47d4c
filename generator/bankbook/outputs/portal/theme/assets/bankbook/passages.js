// Finds the passage of a Record or a page that best answers a query.
import { h } from "./dom.js";
import { bestStretch, excerpt, marked, matchesIn } from "./highlight.js";

// Beyond this a Record is a dump, and typing must stay quick.
const MOST_CHARACTERS = 100_000;
// A sentence says more than a line of code, or than a heading with no such word under it.
const CODE_SHARE = 0.7;
const HEADING_SHARE = 0.9;

// Each Clause that is not a heading, with the heading above it. On a hand-written page, only a heading has an anchor.
function* passagesOf(clauses) {
  let section = { heading: "", anchor: "" };
  let characters = 0;
  // The layout is that of model/stored_clauses.py.
  for (const [[kind], id, , ...spans] of clauses) {
    const text = spans.map((span) => (Array.isArray(span) ? span[0] : span)).join("");
    if (kind === "h") section = { heading: text, anchor: id };
    else yield { section, text, anchor: id || section.anchor, isCode: kind === "c" };
    if ((characters += text.length) > MOST_CHARACTERS) return;
  }
}

// Gives the end of a link to the passage as `fragment`, and `words` to show, which begin with the section's name.
// Gives null if the body has none of the terms.
export async function bestPassage(index, position, terms) {
  const clauses = await index.load(`clauses/${position}.json`);
  let best = { worth: 0 };
  for (const { section, text, anchor, isCode } of passagesOf(clauses)) {
    section.matches ??= matchesIn(section.heading, terms).map((match) => ({ ...match, worth: match.worth * HEADING_SHARE }));
    const worth = bestStretch(text, terms, section.matches).worth * (isCode ? CODE_SHARE : 1);
    if (worth > best.worth) best = { worth, section, text, anchor };
  }
  if (!best.worth) return null;
  const { heading } = best.section;
  const name = heading && [h("span", { class: "bb-hit__section" }, marked(heading, terms)), " "];
  return { fragment: best.anchor ? `#${encodeURIComponent(best.anchor)}` : "", words: [name, excerpt(best.text, terms)] };
}
