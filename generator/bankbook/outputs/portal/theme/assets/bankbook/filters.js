// A form of filters whose state lives in the address.
import { fill, h } from "./dom.js";

const MOST_OPTIONS = 300;

export function addressState(onChange) {
  const state = new URLSearchParams(location.search);
  const change = (name, ...values) => {
    state.delete(name);
    state.delete("page");
    for (const value of values.filter(Boolean)) state.append(name, value);
    history.replaceState(null, "", `${location.pathname}${state.size ? `?${state}` : ""}`);
    if (name === "page") scrollTo(0, 0);
    onChange();
  };
  return [state, change];
}

export const field = (label, control) => h("label", {}, label, control);

// `filters` holds each one's name, label, and values with their positions.
export function filterForm(filters, state, change, ...others) {
  const text = h("input", { type: "search", name: "q", value: state.get("q"), maxlength: 2000, input: () => change("q", text.value) });
  const selects = filters
    .filter(({ name, values }) => values.length > 0 || state.has(name))
    .map((filter) => [filter, h("select", { name: filter.name, "aria-label": filter.label, change: (event) => change(filter.name, event.target.value) })]);
  const form = h(
    "form",
    { class: "bb-filters", submit: (event) => event.preventDefault() },
    field("Words", text),
    selects.map(([filter, select]) => field(filter.label, select)),
    others,
  );

  // Keeps the positions that pass. Each option counts what choosing it would leave.
  function narrow(positions) {
    const chosen = selects.map(([{ name, values }]) => state.has(name) && new Set(new Map(values).get(state.get(name))));
    const passing = (except) => positions.filter((position) => chosen.every((set, at) => !set || at === except || set.has(position)));
    selects.forEach(([{ name, values, wording = (value) => value }, select], at) => {
      const rest = new Set(passing(at));
      const current = state.get(name);
      const counts = new Map(values.map(([value, held]) => [value, held.filter((position) => rest.has(position)).length]));
      const shown = [...counts.keys()].filter((value) => counts.get(value)).slice(0, MOST_OPTIONS);
      if (current && !shown.includes(current)) shown.push(current);
      const option = (value) => h("option", { value, selected: value === current }, `${wording(value)} (${counts.get(value) ?? 0})`);
      fill(select, h("option", { value: "" }, "Any"), shown.map(option));
    });
    return passing(-1);
  }
  return [form, narrow];
}
