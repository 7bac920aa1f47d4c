// What changed, up to today and by the filters.
import { ask, asked } from "./address-state.js";
import { queryWords, stem } from "./analyser.js";
import { h, note } from "./dom.js";
import { field, menu, menusFor, narrow, wordFilter, wordsBox } from "./filters.js";
import { runsOf } from "./grouping.js";
import { countLine, linkTo, liveList, pageOf } from "./live-list.js";
import { events } from "./rows.js";
import { today } from "./today.js";
import { capitalised, counted } from "./words.js";

const MENUS = { facet: "Scope", repo: "Repo", owner: "Owner", kind: "Kind of change" };
const ORG_WIDE = "org-wide";

// Each period's name in the address, its words, and its first and last day. They move with today, so a link stays fresh.
function periods() {
  const [year, month, date] = today().split("-").map(Number);
  const quarter = month - ((month - 1) % 3);
  // A month or a date that is out of range runs on into the one before, so date 0 is the last of the month before.
  const day = (inMonth, onDate) => new Date(Date.UTC(year, inMonth - 1, onDate)).toISOString().slice(0, 10);
  return [
    ["last-7-days", "Last 7 days", day(month, date - 6), today()],
    ["last-30-days", "Last 30 days", day(month, date - 29), today()],
    ["this-month", "This month", day(month, 1), today()],
    ["last-month", "Last month", day(month - 1, 1), day(month, 0)],
    ["this-quarter", "This quarter", day(quarter, 1), today()],
    ["last-quarter", "Last quarter", day(quarter - 3, 1), day(quarter, 0)],
    ["this-year", "This year", day(1, 1), today()],
    ["last-year", "Last year", day(-11, 1), day(1, 0)],
  ];
}

const isDay = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text);
const askedDay = (name) => (isDay(asked(name)) ? asked(name) : "");

// The first and last day that the address asks for. Either may be empty.
function askedDays() {
  const [, , from = "", to = ""] = periods().find(([name]) => name === asked("period")) ?? [];
  return { from: askedDay("from") || from, to: askedDay("to") || to };
}

function notesOnDays({ from, to }) {
  const unread = ["from", "to"].filter((name) => asked(name) && !askedDay(name)).map((name) => `${asked(name)} is not a day, so it sets no limit.`);
  const isUnknown = asked("period") && !periods().some(([name]) => name === asked("period"));
  const notes = [...unread, isUnknown && `${asked("period")} is not a period, so it sets no limit.`, from && to && from > to && "The first day is after the last."];
  return notes.filter(Boolean).map(note);
}

// It shows a period's day too. Changing that keeps the period's other day.
function dayBox(name, label) {
  const change = () => ask({ period: "", ...askedDays(), [name]: input.value }, { typedIn: name });
  const input = h("input", { type: "date", name, change });

  function follow() {
    if (input.value !== askedDays()[name] && document.activeElement !== input) input.value = askedDays()[name];
  }
  return { name, element: field(label, input), follow };
}

// The search index has only today's Records. A repo or a removed Record is found by the words of its line.
function hasAskedWords(line) {
  const own = queryWords(line).map((word) => word.toLowerCase());
  const wanted = queryWords(asked("q")).map((word) => word.toLowerCase());
  return wanted.every((word) => own.some((one) => one.startsWith(word) || stem(one) === stem(word)));
}

function noteOnRemoved(hasHistory) {
  const words = hasHistory ? "A removed Record is found only by its last title, its id or an alias. " : "A removed Record is found only by its id, since this site keeps no earlier wording. ";
  return note([words, linkTo({ q: "", kind: "removed" }, {}, "List the removed ones")]);
}

async function answer(index, hasHistory) {
  const [table, { matches, notes }] = await Promise.all([index.load("changes.json"), wordFilter(index)]);
  const { rows, orgWide, owner, kind } = table;
  const { from, to } = askedDays();
  const hasWords = Boolean(asked("q").trim());
  const otherNames = new Map(table.names);
  const isOutsideTheIndex = (at) => typeof rows[at][4] === "string";

  function isMatch(at) {
    const [, what, , , subject] = rows[at];
    return hasWords && isOutsideTheIndex(at) ? hasAskedWords(`${what} ${subject} ${otherNames.get(at) ?? ""}`) : matches(subject);
  }

  const happened = [...rows.keys()].filter((at) => rows[at][0] <= today() && isMatch(at));
  const inPeriod = happened.filter((at) => rows[at][0] >= from && (!to || rows[at][0] <= to));
  const withOrgWide = (name) => index.once(`changes by ${name}`, async () => table[name].map(([value, own]) => [value, [...new Set([...own, ...orgWide])]]));
  const { kept, menus } = narrow(inPeriod, {
    facet: [[ORG_WIDE, orgWide], ...(await withOrgWide("facet"))],
    repo: await withOrgWide("repo"),
    owner,
    kind: kind.map(([name, held]) => [name, held, capitalised(name)]),
  });

  async function content() {
    const [shown, pager] = pageOf(kept.map((at) => rows[at]));
    const years = runsOf(shown, ([day]) => day.slice(0, 4)).map(async ([year, some]) => [h("h2", { class: "bb-label" }, year), await events(index, some)]);
    const hasScope = asked("repo") || (asked("facet") && asked("facet") !== ORG_WIDE);
    const count = [counted(kept.length, "change"), from && ` from ${from}`, to && ` through ${to}`, hasScope && ", org-wide ones included", ", newest first"];
    return [
      // They speak only of today's Records, and would deny what was found.
      !happened.some(isOutsideTheIndex) && notes,
      notesOnDays({ from, to }),
      hasWords && kind.some(([name]) => name === "removed") && noteOnRemoved(hasHistory),
      countLine(count),
      await Promise.all(years),
      pager,
    ];
  }
  return { content, menus: { ...menus, period: periods().map(([name, words]) => [name, null, words]) } };
}

export function mount(holder) {
  const period = menu("period", "Period", { choose: (name) => ask({ period: name, from: "", to: "" }) });
  const controls = [wordsBox(), period, dayBox("from", "From"), dayBox("to", "To"), ...menusFor(MENUS)];
  liveList(holder, (index) => answer(index, "bbHistory" in holder.dataset), { controls });
}
