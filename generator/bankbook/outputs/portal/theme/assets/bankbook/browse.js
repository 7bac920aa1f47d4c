// Filters over the list of Records.
import { latestIndex } from "./data.js";
import { h, latestInto } from "./dom.js";
import { addressState, filterForm } from "./filters.js";
import { rankRecords } from "./ranking.js";
import { pageOf, row } from "./rows.js";
import { today } from "./standing.js";
import { standingOn } from "./today.js";
import { TYPES, capitalised, counted } from "./words.js";

const index = await latestIndex();

const STANDINGS = ["in_force", "upcoming", "expired", "proposed", "retired", "unknown"];

export async function mount(holder) {
  const [all, labels, scope] = await Promise.all([index.records(), index.load("labels.json"), index.load("scope.json")]);
  const type = holder.dataset.bbBrowse;
  const by = (values, read) => values.map((value) => [value, all.filter((one) => read(one) === value).map((one) => one.position)]);
  const [state, change] = addressState(() => show());
  const keys = labels.extra.flatMap(([key, values]) => values.map(([value, held]) => [`${key}: ${value}`, held]));
  const filters = [
    !type && { name: "type", label: "Type", values: by(TYPES, (one) => one.type) },
    { name: "standing", label: "Standing", values: by(STANDINGS, (one) => standingOn(one.days)), wording: capitalised },
    { name: "facet", label: "Facet", values: [["org-wide", scope.orgWide], ...scope.facets] },
    { name: "owner", label: "Owner", values: labels.owner },
    { name: "tag", label: "Tag", values: labels.tag },
    { name: "source", label: "Source", values: labels.source },
    { name: "key", label: "Other keys", values: keys },
  ];
  const [form, narrow] = filterForm(filters.filter(Boolean), state, change);
  const ofType = (positions) => positions.filter((position) => !type || all[position].type === type);

  const show = latestInto(holder.querySelector("[data-bb-results]"), async () => {
    const text = state.get("q")?.trim();
    const ordered = text ? (await rankRecords(index, text)).positions : labels.newest;
    const found = narrow(ofType(ordered));
    const [shown, pager] = pageOf(found, state, (number) => change("page", number));
    const cards = await Promise.all(shown.map((position) => index.card(position)));
    return [
      h("p", { class: "bb-count", role: "status" }, `${counted(found.length, "Record")}, ${text ? "best match" : "newest"} first`),
      h("ol", { class: "bb-rows" }, cards.map((card) => h("li", {}, row(card, today)))),
      pager,
    ];
  });
  holder.prepend(form);
  if (state.size) show();
  else narrow(ofType(labels.newest));
}
