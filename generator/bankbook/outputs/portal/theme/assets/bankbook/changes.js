// Filters over what changed.
import { address, latestIndex } from "./data.js";
import { h, latestInto } from "./dom.js";
import { addressState, filterForm } from "./filters.js";
import { rankRecords } from "./ranking.js";
import { pageOf, pill } from "./rows.js";
import { today } from "./standing.js";

import { capitalised, counted } from "./words.js";
const index = await latestIndex();

export async function mount(holder) {
  const table = await index.load("changes.json");
  if (!table.rows.length) return;
  const [state, change] = addressState(() => show());
  const filters = [
    { name: "repo", label: "Repo", values: table.repo.map(([repo, own]) => [repo, [...own, ...table.orgWide]]) },
    { name: "owner", label: "Owner", values: table.owner },
    { name: "kind", label: "Kind of change", values: table.kind, wording: capitalised },
  ];
  const [form, narrow] = filterForm(filters, state, change);
  const everything = [...table.rows.keys()];

  // A row's subject is a Record's position, or else the name of a repo or of a removed Record.
  async function item([day, what, isStated, page, subject]) {
    const card = typeof subject === "number" && (await index.card(subject));
    const name = card ? card.title : subject;
    const facts = [what, card && card.type, isStated && "as the Record states"].filter(Boolean).join(" · ");
    const named = page ? h("a", { href: address(page) }, name) : h("strong", {}, name);
    return h("li", {}, h("time", {}, day), h("span", {}, h("span", { class: "bb-kind" }, facts), named), card && pill(card, today));
  }

  const show = latestInto(holder.querySelector("[data-bb-results]"), async () => {
    const text = state.get("q")?.trim();
    const matches = text && new Set((await rankRecords(index, text)).positions);
    const found = narrow(matches ? everything.filter((at) => matches.has(table.rows[at][4])) : everything);
    const [shown, pager] = pageOf(found, state, (number) => change("page", number));
    return [
      h("p", { class: "bb-count", role: "status" }, `${counted(found.length, "change")}, newest first`),
      h("ol", { class: "bb-events" }, await Promise.all(shown.map((at) => item(table.rows[at])))),
      pager,
    ];
  });
  holder.prepend(form);
  if (state.size) show();
  else narrow(everything);
}
