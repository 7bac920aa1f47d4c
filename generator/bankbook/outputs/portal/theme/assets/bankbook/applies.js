// "What applies": the picker, and the built page of one repo or Facet.
import { allAsked, ask, asked, assume } from "./address-state.js";
import { fold, queryWords } from "./analyser.js";
import { whatBinds } from "./binding.js";
import { pageFacts } from "./data.js";
import { banner, fill, h, note } from "./dom.js";
import { isNoRepo, partialNote, scopeOf } from "./facet-scopes.js";
import { chosenAmong, field, menu, printButton, tickBox, wordFilter, wordsBox } from "./filters.js";
import { liveList } from "./live-list.js";
import { myRepo } from "./my-repo.js";
import { dayInThePast } from "./past.js";
import { listOrComparison } from "./since.js";
import { today } from "./today.js";

const knownFacets = (scope) => new Set([...scope.facets.map(([facet]) => facet), ...scope.repos.flatMap(([, own]) => own)]);
const isDay = (text) => new Date(`${text}T00:00:00Z`).toJSON()?.slice(0, 10) === text;
const askedDay = () => (isDay(asked("date")) ? asked("date") : today());

export function mount(holder) {
  const site = holder.dataset.bbSite;
  const filters = [wordsBox(), menu("type", "Type"), tickBox("duties", "Show duties"), printButton()];
  // A rule's page fills the reader's repo into its requests. Rows that were built get it too, as well as drawn ones.
  for (const kind of ["pointerdown", "click"]) holder.addEventListener(kind, ({ target }) => {
    const link = target.closest(".bb-rows a[href*='records/']");
    const repo = JSON.parse(holder.dataset.bbScope ?? "{}").repo ?? asked("repo");
    if (link && repo) link.search = new URLSearchParams({ repo });
  });
  if (!holder.dataset.bbScope) {
    if (!location.search && myRepo()) assume({ repo: myRepo() });
    return liveList(holder, (index) => picked(index, site), { controls: [...picker(), ...filters], formClass: "bb-picker" });
  }
  const { repo, facets, isWhole } = JSON.parse(holder.dataset.bbScope);

  async function answer(index) {
    const world = await thePresent(index, facets);
    // After a new build, a repo may have other Facets than this page was built with.
    const own = repo ? { facets: new Map(world.scope.repos).get(repo) ?? [], partial: [] } : scopeOf(world.scope, facets);
    const isWholeScope = own.facets.length > 0 ? !own.partial.length : Boolean(repo);
    return whatBinds(world, { site, repo, facets: own.facets, whom: repo ?? facets[0] ?? "everyone", day: today(), isWholeScope });
  }
  liveList(holder, answer, { controls: filters, isBuiltWhole: isWhole });
}

async function thePresent(index, facets) {
  const [all, scope, words] = await Promise.all([index.records(), index.load("scope.json"), wordFilter(index, facets)]);
  return { all, scope, requestUrl: index.manifest.request_url, card: (position) => index.card(position), clauses: (position) => index.load(`clauses/${position}.json`), ...words };
}

// The search index has only today's words, so a past day is filtered by what its rows show.
async function thePast(index, day) {
  const world = await dayInThePast(index, day);
  const wanted = queryWords(asked("q"));
  const textOf = ({ title, summary, aliases }) => fold([title, summary, ...aliases].join(" "));
  return { ...world, matches: async (position) => !wanted.length || world.card(position).then((card) => wanted.every((word) => textOf(card).includes(word))) };
}

async function picked(index, site) {
  const day = askedDay();
  const isHistory = index.manifest.history && day < today();
  const now = await index.load("scope.json");
  const menus = { repo: now.repos.map(([name, own]) => [name, null, name, own]), facet: [...knownFacets(now)].filter(isNoRepo(now)) };
  const world = isHistory ? await thePast(index, day) : await thePresent(index, [...(chosenAmong(now.repos, "repo")?.[1] ?? []), ...allAsked("facet")]);
  const fatal = isHistory ? world.gaps.filter((gap) => gap.is_fatal) : [];
  if (fatal.length) return { menus, content: () => banner("expired", `There is no answer for ${day}.`, fatal.map((gap) => gap.words).join(" ")) };
  const [repo, own = []] = chosenAmong(world.scope.repos, "repo") ?? [];
  const facets = [...new Set([...own, ...scopeOf(world.scope, allAsked("facet")).facets])];
  const partial = !repo && partialNote(world.scope, allAsked("facet"));
  const known = knownFacets(world.scope);
  const unknown = [...facets.filter((facet) => !known.has(facet)), ...(repo ? [] : allAsked("repo"))];
  const scopes = facets.join(", ") || "everyone";
  const whom = repo ? `${repo} (${scopes})` : scopes;
  const found = await whatBinds(world, { site, repo, facets, whom, day, isWholeScope: !partial, isHistory });
  const content = async () => [
    asked("date") && asked("date") !== day && banner("proposed", `${asked("date")} is not a day.`, `The list below is for ${day}.`),
    isHistory ? aboutHistory(world, day) : day < today() && banner("proposed", "This is not history.", "A past day is judged by today’s statuses."),
    unknown.length > 0 && banner("proposed", `${unknown.join(", ")} ${isHistory ? "was not known on that day" : "is not known here"}.`, "It adds nothing to the list below."),
    partial,
    await (isHistory ? listOrComparison(index, world, { repo: asked("repo"), facets: allAsked("facet"), whom, day }, found.content) : found.content()),
  ];
  return { content, menus: { ...menus, ...found.menus } };
}

function aboutHistory({ commits, gaps }, day) {
  const used = commits.map(([sources, commit]) => `${sources.join(", ")} at commit ${commit.slice(0, 10)}`).join("; ");
  const lacks = new Set(gaps.map((gap) => gap.words));
  if (day >= pageFacts.bbDay) lacks.add(`This site was built for ${pageFacts.bbDay}, and knows of no later commit.`);
  if (asked("q")) lacks.add("On a past day, words are looked for only in titles and summaries.");
  return [
    !asked("compare") && banner("past", `This is ${day}, not today.`, `Each Record is in that day’s words, and may not bind now.`),
    h("p", { class: "bb-count" }, `As git had it at the end of that day in UTC: ${used || "no commit yet"}.`),
    [...lacks].map(note),
  ];
}

// The fields that say who is asking, and for which day.
function picker() {
  let repos = [];
  const ticked = () => [...boxes.querySelectorAll(":checked")].map((box) => box.value);
  const boxes = h("fieldset", { hidden: true, change: () => ask({ facet: ticked() }) });
  const date = h("input", { type: "date", change: () => ask({ date: date.value }, { typedIn: "date" }) });
  const repoMenu = menu("repo", "Repo", { any: "None", choose: chooseRepo });

  // An address may name a repo by its Facets alone. Those are that repo's, and must not pass to the next.
  function chooseRepo(repo) {
    const facets = allAsked("facet");
    const hasJustThese = ([, , , own]) => own.length === facets.length && own.every((facet) => facets.includes(facet));
    const [, , , dropped = []] = (asked("repo") ? chosenAmong(repos, "repo") : repos.find(hasJustThese)) ?? [];
    ask({ facet: facets.filter((facet) => !dropped.includes(facet)), repo });
  }

  function tick() {
    const facets = allAsked("facet");
    for (const box of boxes.querySelectorAll("input")) box.checked = facets.includes(box.value);
  }

  function offerFacets(known) {
    // A past day's address may name a Facet that is gone.
    const facets = [...new Set([...known, ...allAsked("facet")])].sort();
    const box = (facet) => h("label", { class: "bb-choice" }, h("input", { type: "checkbox", value: facet }), facet);
    const shown = [...boxes.querySelectorAll("input")].map((input) => input.value);
    if (String(shown) !== String(facets)) fill(boxes, h("legend", {}, repos.length ? "Scopes, besides the repo’s own" : "Scopes"), facets.map(box));
    boxes.hidden = !facets.length;
    tick();
  }

  // A day that is half typed is not in the address yet, and must not be overwritten.
  function followDay() {
    const isHalfTyped = document.activeElement === date && !date.value;
    if (!isHalfTyped && date.value !== askedDay()) date.value = askedDay();
  }
  return [
    { ...repoMenu, offer: (options) => repoMenu.offer((repos = options)) },
    { name: "date", element: field("Day", date), follow: followDay },
    { name: "facet", element: boxes, follow: tick, offer: offerFacets },
  ];
}
