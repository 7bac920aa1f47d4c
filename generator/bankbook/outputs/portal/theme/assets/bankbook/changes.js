// What changed, up to today and by the filters.
import { h } from "./dom.js";
import { menu, narrow, wordFilter, wordsBox } from "./filters.js";
import { runsOf } from "./grouping.js";
import { countLine, liveList, pageOf } from "./live-list.js";
import { events } from "./rows.js";
import { today } from "./today.js";
import { capitalised, counted } from "./words.js";

async function answer(index) {
  const [{ rows, orgWide, repo, owner, kind }, { matches, notes }] = await Promise.all([index.load("changes.json"), wordFilter(index)]);
  const happened = [...rows.keys()].filter((at) => rows[at][0] <= today() && matches(rows[at][4]));
  const { kept, menus } = narrow(happened, {
    repo: await index.once("changes by repo", async () => repo.map(([name, own]) => [name, [...own, ...orgWide]])),
    owner,
    kind: kind.map(([name, held]) => [name, held, capitalised(name)]),
  });

  async function content() {
    const [shown, pager] = pageOf(kept.map((at) => rows[at]));
    const years = runsOf(shown, ([day]) => day.slice(0, 4)).map(async ([year, some]) => [h("h2", { class: "bb-label" }, year), await events(index, some)]);
    return [notes, countLine(`${counted(kept.length, "change")}, newest first`), await Promise.all(years), pager];
  }
  return { content, menus };
}

export function mount(holder) {
  liveList(holder, answer, { controls: [wordsBox(), menu("repo", "Repo"), menu("owner", "Owner"), menu("kind", "Kind of change")] });
}
