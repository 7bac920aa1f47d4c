// The Health page and each owner's page, for today and for one check. pages/upkeep.py gives each concern with its days.
import { asked } from "./address-state.js";
import { address, fetchJson } from "./data.js";
import { h } from "./dom.js";
import { grouped, runsOf } from "./grouping.js";
import { countLine, linkTo, liveList, pageOf } from "./live-list.js";
import { briefRow, link } from "./rows.js";
import { today } from "./today.js";
import { figure } from "./words.js";

export function mount(holder) {
  const owner = holder.dataset.bbOwner;
  const content = async (index) => (owner === undefined ? health : ofOwner)(await upkeep(index), owner);
  liveList(holder, (index) => ({ content: () => content(index) }), { keys: ["check"] });
}

async function upkeep(index) {
  const [table, all] = await Promise.all([index.once("concerns", () => fetchJson("health/concerns.json", { cache: "no-cache" })), index.records()]);
  const positions = new Map(all.map(({ id, position }) => [id, position]));
  const concerns = table.concerns.filter(([, , first, last]) => first <= today() && today() <= last).map(([id, check, , , pieces]) => ({ id, check, pieces }));
  // The table is no part of the index, so an id that the index lacks fails here, and a later build is looked for.
  return { ...table, concerns, card: (id) => index.card(positions.get(id)) };
}

function concernList(concerns) {
  const piece = ([kind, words, id]) => (kind === "record" ? link({ id }, words) : kind === "code" ? h("code", {}, words) : words);
  return h("ul", { class: "bb-concerns" }, concerns.map(({ check, pieces }) => h("li", {}, h("code", {}, check), " ", pieces.map(piece))));
}

// One page of items, each a `group`, an `id` and what to show `below` its row, under a heading for each group.
async function underHeadings(items, card, headingOf) {
  const [shown, pager] = pageOf(items);
  const list = async (some) => Promise.all(some.map(async ({ id, below }) => h("li", {}, briefRow(await card(id)), below())));
  const groups = runsOf(shown, ({ group }) => group).map(async ([group, some]) => [
    h("h2", {}, headingOf(group)),
    h("ol", { class: "bb-rows bb-rows--brief" }, await list(some)),
  ]);
  return [await Promise.all(groups), pager];
}

async function health({ concerns, owners, card }) {
  const byCheck = grouped(concerns, ({ check }) => [check]);
  const chosen = asked("check");
  const byRecord = grouped(chosen ? (byCheck.get(chosen) ?? []) : concerns, ({ id }) => [id]);
  const ownersOf = grouped(owners, ([, , ids]) => ids);
  const byOwner = grouped([...byRecord.keys()], (id) => ownersOf.get(id) ?? [null]);
  const items = [...owners, null].flatMap((group) => (byOwner.get(group) ?? []).map((id) => ({ group, id, below: () => concernList(byRecord.get(id)) })));
  const chips = [...byCheck.keys()].sort().map((check) => {
    const attributes = { class: "bb-chip", "aria-current": check === chosen && "true", "data-bb-key": check };
    return [linkTo({ check: check === chosen ? "" : check }, attributes, `${check} `, h("strong", {}, figure(byCheck.get(check).length))), " "];
  });
  return [
    h("p", { class: "bb-chips" }, chips),
    chosen && countLine(`Only ${chosen} is shown. `, linkTo({ check: "" }, {}, "Show every check")),
    !items.length && h("p", { class: "bb-empty" }, chosen ? "That check finds nothing today." : "Nothing needs attention in what is published."),
    await underHeadings(items, card, (owner) => (owner ? h("a", { href: address(owner[1]) }, owner[0]) : "No owner")),
  ];
}

function ofOwner({ concerns, owners, groups, withheld, reviews, card }, owner) {
  const byRecord = grouped(concerns, ({ id }) => [id]);
  const reviewDays = new Map(reviews);
  const [, , ids = []] = owners.find(([name]) => name === owner) ?? [];
  const nextReview = (id) => reviewDays.has(id) && h("ul", { class: "bb-concerns" }, h("li", {}, `Review by ${reviewDays.get(id)}.`));
  const [toReview, notChecked, nothingDue] = groups;

  function itemOf(id) {
    if (byRecord.has(id)) return { group: toReview, id, below: () => concernList(byRecord.get(id)) };
    return { group: withheld.includes(id) ? notChecked : nothingDue, id, below: () => nextReview(id) };
  }
  const items = ids.map(itemOf).sort((one, other) => groups.indexOf(one.group) - groups.indexOf(other.group));
  return underHeadings(items, card, (group) => group);
}
