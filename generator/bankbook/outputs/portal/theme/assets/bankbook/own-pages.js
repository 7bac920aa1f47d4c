// Finds the site's hand-written pages. They have an index of their own, from index/page_search.py.
import { address, withPagesIndex } from "./data.js";
import { excerpt, marked } from "./highlight.js";
import { bestPassage } from "./passages.js";
import { rank } from "./ranking.js";

export const PAGE = "Page";

/*
Gives the matches' `count`, how many of those lead `byTitle`, `notes` for the reader, and `shown`: each match that
`choose` keeps, with its `href`, `path`, marked `title` and best `passage`.
*/
export function findPages(text, choose) {
  return withPagesIndex(async (index) => {
    const { positions = [], terms, byTitle = 0, hasTypo, notes = [] } = index.manifest.pages && text ? await rank(index, "pages", text) : {};
    const shown = await Promise.all(choose(positions).map((position) => found(index, position, terms)));
    return { count: positions.length, byTitle, hasTypo, notes, shown };
  });
}

async function found(index, position, terms) {
  const [card, best] = await Promise.all([index.cardAlone(position), bestPassage(index, position, terms).catch(() => null)]);
  const passage = best ?? { words: excerpt(card.summary, terms) };
  return { href: address(card.page) + (passage.fragment ?? ""), path: decodeURI(card.page), title: marked(card.title, terms), passage };
}
