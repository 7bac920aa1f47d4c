// Every Record that binds one reader on a day, in the order of pages/applies.py. It has no pages, so it prints whole.
import { asked } from "./address-state.js";
import { address } from "./data.js";
import { failure, h, note } from "./dom.js";
import { dutiesOf } from "./duties.js";
import { narrow } from "./filters.js";
import { inScopeOf } from "./grouping.js";
import { countLine } from "./live-list.js";
import { requestLink } from "./requests.js";
import { bindingRow, fromHtml, link, recordAddress } from "./rows.js";
import { standingOn } from "./today.js";
import { TYPES, counted, figure, typeName, typePlural } from "./words.js";

const MOST_OF_YOURS = 20;
const MOST_OF_OTHERS = 3;
// A browser refuses thousands of requests at once.
const AT_ONCE = 200;
const WITH_DUTIES = ["PolicyRule", "Decision"];
const ABOUT_DUTIES = "Each Policy’s Clauses and each Decision bind you, except as an Exception here says. Examples, rejected options and history are left out.";

async function inBatches(items, work) {
  const done = [];
  for (let start = 0; start < items.length; start += AT_ONCE) done.push(...(await Promise.all(items.slice(start, start + AT_ONCE).map(work))));
  return done;
}

/*
`world` has the Records of today or of a past day. `reader` has the `repo` if any, the `facets`, the `day`, and the
words for `whom` the list is.
`isWholeScope` is false if some of its readers may have other Facets too.
*/
export async function whatBinds(world, reader) {
  const { all, scope, matches } = world;
  const orgWide = new Set(scope.orgWide);
  const inScope = inScopeOf(scope)(reader.facets);
  const withStanding = (positions, standing) => [...positions].filter((position) => standingOn(all[position].days, reader.day) === standing);
  const exceptions = new Map(scope.exceptions);

  function reliefOf(position) {
    const granted = withStanding(exceptions.get(position) ?? [], "in_force");
    return { yours: granted.filter((one) => inScope.has(one)), others: granted.filter((one) => !inScope.has(one)) };
  }

  const binding = withStanding(inScope, "in_force");
  const relieved = new Set(binding.filter((position) => reliefOf(position).yours.length));
  binding.sort((a, b) => relieved.has(b) - relieved.has(a) || orgWide.has(a) - orgWide.has(b) || a - b);
  const ofType = (positions, type) => positions.filter((position) => all[position].type === type);
  const hasWords = await inBatches(binding, matches);
  const matching = binding.filter((_, at) => hasWords[at]);
  const { kept, menus } = narrow(matching, { type: TYPES.map((type) => [type, ofType(binding, type), typePlural(type)]) });

  async function content() {
    const sections = [];
    const unloaded = [];
    for (const type of TYPES) {
      const items = await inBatches(ofType(kept, type), (position) => item(world, reader, position, reliefOf(position), unloaded));
      if (items.length) sections.push(h("h2", {}, type === "Exception" ? "Your Exceptions" : typePlural(type)), h("ol", { class: "bb-rows" }, items));
    }
    const totals = TYPES.map((type) => [type, ofType(binding, type).length]).filter(([, count]) => count);
    const partial = unloaded.length > 0 && failure(() => location.reload(), `This list is partial: the duties of ${counted(unloaded.length, "Record")} can’t be loaded.`);
    const about = asked("duties") && h("p", { class: "bb-count" }, ABOUT_DUTIES);
    return [summary(reader, totals, withStanding(inScope, "unknown").length), about, partial, filterNote(kept.length, binding.length), world.notes, sections];
  }
  return { content, menus };
}

function summary({ site, repo, whom, day, isHistory }, totals, unknown) {
  const total = totals.reduce((sum, [, count]) => sum + count, 0);
  const byType = totals.map(([type, count]) => counted(count, typeName(type), typePlural(type))).join(", ");
  const which = h("a", { class: "bb-screen-only", href: address(`browse/?${new URLSearchParams({ standing: "unknown", repo: repo ?? "" })}`) }, "See which");
  const doubt = unknown
    ? [h("strong", {}, `${counted(unknown, "Record in this scope has", "Records in this scope have")} an unknown status`), ", and may or may not apply. ", !isHistory && which]
    : "None in this scope has an unknown status.";
  return [
    h("p", { class: "bb-print-only" }, `${site}: what applies to ${whom} on ${day}`),
    countLine(`${counted(total, "Record")} in force on ${day} for ${whom}${byType && `: ${byType}`}. `, doubt),
  ];
}

// Paper has no form, so the list itself says that it is filtered.
function filterNote(shown, total) {
  const filters = [asked("type") && `the type ${typeName(asked("type"))}`, asked("q").trim() && `the words “${asked("q").trim()}”`].filter(Boolean);
  return filters.length > 0 && note(`Filtered by ${filters.join(" and ")}: ${figure(shown)} of ${figure(total)} shown. The others apply too.`);
}

// The list may be for another day than today, when the rule may be dead.
function askLink(rule, template, repo) {
  if (!template || rule.type !== "PolicyRule" || standingOn(rule.days) === "expired") return null;
  const values = { rule: rule.request_name ?? rule.id, rule_title: rule.title, scope: repo, url: recordAddress(rule) };
  return h("p", { class: "bb-ask bb-screen-only" }, h("a", { class: "bb-button", href: requestLink(template, values) }, "Ask for an exception"));
}

// A Record whose duties can't be loaded is added to `unloaded`.
async function item({ card, clauses, requestUrl }, { repo, day, isWholeScope }, position, { yours, others }, unloaded) {
  const record = await card(position);
  const yourCards = await Promise.all(yours.map(card));
  const extent = ({ covers }) => covers && [" ", h("span", { class: "bb-extent" }, `It covers only ${covers[record.id].words}`)];
  const restBinds = yourCards.every(({ covers }) => covers) && h("p", {}, h("strong", {}, "The rest of this rule still binds you."));

  async function duties() {
    const rows = await clauses(position).catch(() => null);
    if (rows) return [dutiesOf(record, rows, yourCards, repo), askLink(record, requestUrl, repo)];
    unloaded.push(position);
    return h("p", { class: "bb-note bb-failure" }, "Its duties can’t be loaded just now. They still bind.");
  }

  async function listed(positions, most) {
    const cards = await Promise.all(positions.slice(0, most).map(card));
    const more = positions.length - cards.length;
    const rest = more > 0 && h("li", {}, h("a", { href: address(`exceptions/?rule=${record.id}`) }, `${figure(more)} more in the register`));
    return h("ul", { class: "bb-plain" }, cards.map((one) => h("li", {}, link(one), " ", h("span", { class: "bb-muted" }, fromHtml(one.terms)), extent(one))), rest);
  }

  const grantedTo = `${counted(others.length, "Exception")} granted ${isWholeScope ? "only to others" : "to other scopes, which may include yours"}`;
  return h(
    "li",
    {},
    bindingRow(record, day),
    yours.length > 0 && h("div", { class: "bb-relief bb-relief--yours" }, h("p", { class: "bb-label" }, "Exceptions that relieve you"), await listed(yours, MOST_OF_YOURS), restBinds),
    others.length > 0 && h("details", { class: "bb-others" }, h("summary", {}, grantedTo), await listed(others, MOST_OF_OTHERS)),
    asked("duties") && WITH_DUTIES.includes(record.type) && (await duties()),
  );
}
