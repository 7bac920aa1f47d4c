// What came, went and changed between one reader's list on a past day and today's.
import { asked } from "./address-state.js";
import { h, note } from "./dom.js";
import { inScopeOf } from "./grouping.js";
import { countLine, linkTo } from "./live-list.js";
import { row } from "./rows.js";
import { standingOn, today } from "./today.js";
import { capitalised, figure } from "./words.js";

// Why a Record did not bind the reader then, and why it does not now, where its badge leaves that open.
const WAS = {
  absent: "It was not published then.",
  elsewhere: "It was in force then, but not for this scope.",
  unknown: "Its status was unknown then.",
  upcoming: "It had not started then.",
  expired: "It had expired then.",
  proposed: "It was only proposed then.",
  retired: "It was retired then.",
};
const IS = {
  elsewhere: "It is still in force, but not for this scope.",
  unknown: "Its status is unknown now, so it may or may not apply.",
};
const REMOVED = '<span class="bb-pill bb-pill--retired">Removed</span>';

// A past day's list, or its comparison if the address asks for that, under the tabs that choose between them.
export async function listOrComparison(index, past, reader, list) {
  const isCompared = Boolean(asked("compare"));
  const tab = (words, isComparison) => {
    const attributes = { "aria-current": isComparison === isCompared && "page", "data-bb-key": words };
    return linkTo({ compare: isComparison && "1" }, attributes, words);
  };
  const tabs = h("nav", { class: "bb-tabs", "aria-label": "Views" }, tab("That day’s list", false), tab("Compare with today", true));
  return [tabs, await (isCompared ? comparison(index, past, reader) : list())];
}

// `facets` are those that were picked besides the repo's own, which may differ between the two days.
function standingFor({ all, scope }, { repo, facets }, day) {
  const [, own] = scope.repos.find(([name]) => name.toLowerCase() === repo.toLowerCase()) ?? [];
  const inScope = inScopeOf(scope)([...(own ?? []), ...facets]);
  const positions = new Map(all.map(({ id }, position) => [id, position]));

  // Whether a Record binds the reader, as "in_force", or else why it doesn't.
  function stateOf(id) {
    if (!positions.has(id)) return "absent";
    const standing = standingOn(all[positions.get(id)].days, day);
    return standing === "in_force" && !inScope.has(positions.get(id)) ? "elsewhere" : standing;
  }
  return { stateOf, positions, own };
}

async function comparison(index, past, reader) {
  const [all, scope] = await Promise.all([index.records(), index.load("scope.json")]);
  const then = standingFor(past, reader, reader.day);
  const now = standingFor({ all, scope }, reader, today());

  async function compared(id) {
    const old = then.positions.has(id) && (await past.card(then.positions.get(id)));
    const card = now.positions.has(id) ? await index.card(now.positions.get(id)) : { ...old, pill: REMOVED };
    const page = old.since?.page ?? `records/${id}/#bb-history`;
    const words = [WAS[then.stateOf(id)], IS[now.stateOf(id)], old.since?.words].filter(Boolean).join(" ");
    return { id, hasChanged: Boolean(old.since), item: h("li", {}, row({ ...card, page, summary: words })) };
  }

  const boundThen = (id) => then.stateOf(id) === "in_force";
  const bindsNow = (id) => now.stateOf(id) === "in_force";
  const ids = [...new Set([...now.positions.keys(), ...then.positions.keys()])];
  const found = await Promise.all(ids.filter((id) => boundThen(id) || bindsNow(id)).map(compared));
  const kept = found.filter(({ id }) => boundThen(id) && bindsNow(id));
  const groups = {
    came: found.filter(({ id }) => !boundThen(id)),
    went: found.filter(({ id }) => !bindsNow(id)),
    changed: kept.filter(({ hasChanged }) => hasChanged),
  };
  const totals = Object.entries(groups).map(([name, some]) => `${figure(some.length)} ${name}`);
  const section = ([name, some]) => h("section", { id: `bb-${name}` }, h("h2", {}, capitalised(name)), h("ol", { class: "bb-rows" }, some.map(({ item }) => item)));
  return [
    countLine(`From ${reader.day} to ${today()}, for ${reader.whom}: ${totals.join(", ")}, and ${figure(kept.length - groups.changed.length)} stayed the same. Titles and badges are today’s.`),
    !reader.repo && reader.facets.length > 0 && note("Only what is for that scope itself, or for everyone, is compared. What comes with it, such as a service’s System, is not."),
    then.own && !now.own && note(`${reader.repo} is no longer listed, so its scopes add nothing to today’s list.`),
    (asked("q") || asked("type")) && note("The whole list is compared, whatever the words and the type."),
    Object.entries(groups).filter(([, some]) => some.length).map(section),
  ];
}
