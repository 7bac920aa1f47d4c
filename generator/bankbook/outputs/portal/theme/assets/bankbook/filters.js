// The fields of a list's form. Each has its `name` in the address, and may `follow` the address or `offer` options.
import { ask, asked } from "./address-state.js";
import { queryWords } from "./analyser.js";
import { button, fill, h, note } from "./dom.js";
import { printWhole } from "./printing.js";
import { rankRecords } from "./ranking.js";
import { figure } from "./words.js";

const MOST_OPTIONS = 300;
const MOST_WORDS = 10;

export const field = (label, control) => h("label", {}, label, control);
export const printButton = () => ({ name: "", element: button("Print", printWhole) });

export function wordsBox() {
  const input = h("input", { type: "search", name: "q", maxlength: 2000, input: () => ask({ q: input.value }, { typedIn: "q" }) });

  function follow() {
    if (input.value !== asked("q")) input.value = asked("q"); // setting the same value would move the caret
  }
  return { name: "q", element: field("Words", input), follow };
}

export function tickBox(name, label) {
  const input = h("input", { type: "checkbox", name, change: () => ask({ [name]: input.checked && "1" }) });
  return { name, element: h("span", {}, h("label", { class: "bb-choice" }, input, label)), follow: () => (input.checked = Boolean(asked(name))) };
}

// People type a tag, a repo or an owner in any case.
export function chosenAmong(options, name) {
  const wanted = asked(name);
  return options.find(([value]) => value === wanted) ?? options.find(([value]) => value.toLowerCase() === wanted.toLowerCase());
}

// A menu's options are each a value, a count if it has one, and its words if they aren't the value.
export function menu(name, label, { any = "Any", choose = (value) => ask({ [name]: value }) } = {}) {
  const showAll = h("option");
  const select = h("select", { name, "aria-label": label, change });
  const element = field(label, select);
  let offered = [];
  let most = MOST_OPTIONS;

  function change() {
    if (!showAll.selected) return choose(select.value);
    most = Infinity;
    offer(offered);
  }

  function offer(options) {
    offered = options;
    const chosen = asked(name) && (chosenAmong(options, name) ?? [asked(name), options[0]?.[1] == null ? null : 0]);
    const useful = options.filter(([, count]) => count !== 0);
    const shown = [...new Set([...useful.slice(0, most), ...(chosen ? [chosen] : [])])];
    const option = (one) => {
      const [value, count, words = value] = one;
      return h("option", { value, selected: one === chosen }, count == null ? words : `${words} (${figure(count)})`);
    };
    showAll.selected = false;
    showAll.textContent = `Show all ${figure(useful.length)}…`;
    fill(select, h("option", { value: "" }, any), shown.map(option), useful.length > most && showAll);
    element.hidden = !options.length && !chosen;
  }

  element.hidden = true;
  return { name, element, offer };
}

// A menu for each name in the address, from an object that gives each one's label.
export const menusFor = (labels) => Object.entries(labels).map(([name, label]) => menu(name, label));

/*
Keeps the positions that pass every menu. `choices` gives each menu's values by its name, each with the positions that it
keeps and perhaps its words. In the `menus` that come back, each option counts what choosing it would leave.
*/
export function narrow(positions, choices) {
  const active = Object.keys(choices).filter(asked);
  const keeps = new Map(active.map((name) => [name, new Set(chosenAmong(choices[name], name)?.[1])]));
  const passing = (except) => positions.filter((position) => active.every((name) => name === except || keeps.get(name).has(position)));
  const menus = Object.entries(choices).map(([name, values]) => {
    const rest = new Set(passing(name));
    const count = (held) => held.reduce((sum, position) => sum + rest.has(position), 0);
    return [name, values.map(([value, held, words]) => [value, count(held), words])];
  });
  return { kept: passing(null), menus: Object.fromEntries(menus) };
}

/*
For a list that keeps its own order. `matches` tests whether the Record at a position has all the words that were typed,
and `notes` are paragraphs that say how those were read.
*/
export async function wordFilter(index, filteredBy = []) {
  const text = asked("q").trim();
  if (!text) return { matches: () => true, notes: [] };
  const whole = await rankRecords(index, text, filteredBy);
  const notes = whole.notes.map(note);
  if (whole.exact.length) return { matches: (position) => whole.exact.includes(position), notes };
  const each = await Promise.all(queryWords(text).slice(0, MOST_WORDS).map((word) => rankRecords(index, word, filteredBy)));
  const sets = [whole, ...each].map(({ positions }) => new Set(positions));
  return { matches: (position) => sets.every((set) => set.has(position)), notes };
}
