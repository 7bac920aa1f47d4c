// What binds some Facets on a day: the picker, and a built page whose day has passed.
import { address, latestIndex, pageFacts } from "./data.js";
import { h, latestInto } from "./dom.js";
import { addressState, field } from "./filters.js";
import { link, pageOf, pill, row } from "./rows.js";
import { banner, isOutdated, today } from "./standing.js";
import { standingOn } from "./today.js";
import { TYPES, counted, typePlural } from "./words.js";

const index = await latestIndex();

const RECORDS_PER_PAGE = 200;
const MOST_EXCEPTIONS = 20;

const knownFacets = (scope) => new Set([...scope.facets.map(([facet]) => facet), ...scope.repos.flatMap(([, own]) => own)]);
const isDay = (text) => Boolean(text) && new Date(`${text}T00:00:00Z`).toJSON()?.slice(0, 10) === text;

export async function mount(holder) {
  const fixed = holder.dataset.bbScope && JSON.parse(holder.dataset.bbScope);
  if (fixed && !isOutdated) return;
  const results = fixed ? holder : h("div", { "data-bb-results": true });
  const [state, change] = addressState(() => show());
  const hasHistory = !fixed && index.manifest.history;
  const show = latestInto(results, async () => {
    const asked = state.get("date");
    const day = isDay(asked) ? asked : today;
    const isHistory = hasHistory && day < today;
    const world = isHistory ? await (await import("./past.js")).dayInThePast(index, day) : await thePresent();
    const fatal = isHistory ? world.gaps.filter((gap) => gap.is_fatal) : [];
    if (fatal.length) return banner("expired", `There is no answer for ${day}.`, fatal.map((gap) => gap.words).join(" "));
    const repos = new Map(world.scope.repos.map(([name, own]) => [name.toLowerCase(), own]));
    const facets = fixed || [...new Set([...(repos.get(state.get("repo")?.toLowerCase()) ?? []), ...state.getAll("facet")])];
    const known = knownFacets(world.scope);
    const strangers = [...facets.filter((facet) => !known.has(facet)), ...state.getAll("repo").filter((repo) => !repos.has(repo.toLowerCase()))];
    return [
      asked && asked !== day && banner("proposed", `${asked} is not a day.`, `The list below is for ${day}.`),
      isHistory ? aboutHistory(world, day) : day < today && banner("proposed", "This is not history.", "A past day is judged by today’s statuses."),
      strangers.length > 0 && banner("proposed", `${strangers.join(", ")} ${isHistory ? "was not known on that day" : "is not known here"}.`, "It adds nothing to the list below."),
      await binding(world, facets, day, state, change, holder.dataset.bbOthers),
    ];
  });
  if (!fixed) holder.append(picker(await index.load("scope.json"), state, change), results);
  show();
}

async function thePresent() {
  const [all, scope] = await Promise.all([index.records(), index.load("scope.json")]);
  return { all, scope, card: (position) => index.card(position) };
}

function aboutHistory({ commits, gaps }, day) {
  const used = commits.map(([sources, commit]) => `${sources.join(", ")} at commit ${commit.slice(0, 10)}`).join("; ");
  const lacks = new Set(gaps.map((gap) => gap.words));
  if (day >= pageFacts.bbDay) lacks.add(`This site was built for ${pageFacts.bbDay}, and knows of no later commit.`);
  return [
    banner("past", `This is ${day}, not today.`, `Each Record is in that day’s words, and may not bind now.`),
    h("p", { class: "bb-count" }, `As git had it at the end of that day in UTC: ${used || "no commit yet"}.`),
    [...lacks].map((words) => h("p", { class: "bb-note" }, words)),
  ];
}

function picker(scope, state, change) {
  // A past day's address may name a repo or a Facet that is gone.
  const facets = [...new Set([...knownFacets(scope), ...state.getAll("facet")])].sort();
  const isAsked = (name) => name.toLowerCase() === state.get("repo")?.toLowerCase();
  const repos = scope.repos.map(([name]) => name);
  if (state.has("repo") && !repos.some(isAsked)) repos.push(state.get("repo"));
  const chosen = () => [...boxes.querySelectorAll(":checked")].map((box) => box.value);
  const box = (facet) =>
    h("label", { class: "bb-choice" }, h("input", { type: "checkbox", value: facet, checked: state.getAll("facet").includes(facet) }), facet);
  const boxes = h("fieldset", { change: () => change("facet", ...chosen()) }, h("legend", {}, scope.repos.length ? "Facets, besides the repo’s own" : "Facets"), facets.map(box));
  // An address may name a repo by its Facets alone. Those are that repo's, and must not pass to the next.
  function chooseRepo() {
    const ticked = chosen();
    const isLast = ([name, own]) =>
      state.has("repo") ? name.toLowerCase() === state.get("repo").toLowerCase() : own.length === ticked.length && own.every((facet) => ticked.includes(facet));
    const [, dropped = []] = scope.repos.find(isLast) ?? [];
    for (const input of boxes.querySelectorAll(":checked")) input.checked = !dropped.includes(input.value);
    state.delete("facet");
    for (const facet of chosen()) state.append("facet", facet);
    change("repo", repo.value);
  }
  const repo = h(
    "select",
    { "aria-label": "Repo", change: chooseRepo },
    h("option", { value: "" }, "None"),
    repos.map((name) => h("option", { value: name, selected: isAsked(name) }, name)),
  );
  const date = h("input", { type: "date", value: isDay(state.get("date")) ? state.get("date") : today, change: () => change("date", date.value) });
  const printer = h("button", { type: "button", class: "bb-button", click: () => print() }, "Print");
  const controls = h("div", { class: "bb-filters" }, scope.repos.length > 0 && field("Repo", repo), field("Day", date), printer);
  return h("div", { class: "bb-picker" }, controls, facets.length > 0 && boxes);
}

async function binding({ all, scope, card }, facets, day, state, change, others = "Granted only to others") {
  const held = new Map(scope.facets);
  const inScope = new Set([...scope.orgWide, ...facets.flatMap((facet) => held.get(facet) ?? [])]);
  const standing = (position) => standingOn(all[position].days, day);
  const inForce = (position) => standing(position) === "in_force";
  const exceptions = new Map(scope.exceptions);

  async function relief(label, positions, modifier = "") {
    if (!positions.length) return null;
    const terms = (one) => ` for ${one.scope.join(", ") || "everyone"}, ${one.days[1] ? `through ${one.days[1]}` : "with no last day"}`;
    const item = (one) => h("li", {}, pill(one, day), " ", link(one), h("span", { class: "bb-muted" }, terms(one)));
    const items = (await Promise.all(positions.slice(0, MOST_EXCEPTIONS).map(card))).map(item);
    const more = positions.length - items.length;
    const rest = more > 0 && h("li", {}, h("a", { href: address("exceptions/") }, `${more} more in the register`));
    return h("div", { class: `bb-relief ${modifier}` }, h("p", { class: "bb-label" }, label), h("ul", { class: "bb-plain" }, items, rest));
  }

  async function ruleNote(position) {
    const rules = scope.exceptions.filter(([, granted]) => granted.includes(position)).map(([rule]) => rule);
    const links = (await Promise.all(rules.map(card))).map((rule, at) => [at > 0 && "; ", link(rule)]);
    return ["Exception to ", links.length ? links : "an unpublished Record"];
  }

  async function item(position) {
    const granted = (exceptions.get(position) ?? []).filter(inForce);
    return h(
      "li",
      {},
      row(await card(position), day, all[position].type === "Exception" && (await ruleNote(position))),
      await relief("Exceptions that relieve you", granted.filter((one) => inScope.has(one)), "bb-relief--yours"),
      await relief(others, granted.filter((one) => !inScope.has(one))),
    );
  }

  const found = [...inScope].filter(inForce).sort((a, b) => a - b);
  const unknown = [...inScope].filter((position) => standing(position) === "unknown").length;
  const [shown, pager] = pageOf(found, state, (number) => change("page", number), RECORDS_PER_PAGE);
  const sections = TYPES.map(async (type) => {
    const items = await Promise.all(shown.filter((position) => all[position].type === type).map(item));
    return items.length > 0 && [h("h2", {}, typePlural(type)), h("ol", { class: "bb-rows" }, items)];
  });
  const doubt = unknown
    ? [h("strong", {}, `${counted(unknown, "Record in this scope has", "Records in this scope have")} an unknown status`), ", and may or may not apply."]
    : "None in this scope has an unknown status.";
  const summary = `${counted(found.length, "Record")} in force on ${day} for ${facets.join(", ") || "everyone"}. `;
  return [h("p", { class: "bb-count", role: "status" }, summary, doubt), await Promise.all(sections), pager];
}
