// The search box: results as you type.
import { ready } from "./analyser.js";
import { address, withIndex } from "./data.js";
import { fill, h } from "./dom.js";
import { excerpt, marked } from "./highlight.js";
import { rank, rankRecords } from "./ranking.js";
import { kindOf, memoryPill, pill, recordAddress, relievesNothing } from "./rows.js";
import { standingOn } from "./today.js";
import { FAILED, TYPES, counted, typePlural } from "./words.js";

const SHOWN = 8;
const MEMORY = "Memory";

const hit = (href, lead, title, badge, words, modifier = "") =>
  h(
    "a",
    { class: `bb-hit ${modifier}`, href, role: "option", tabindex: -1 },
    h("span", { class: "bb-kind" }, lead),
    h("span", { class: "bb-hit__head" }, h("span", {}, title), badge),
    h("span", { class: "bb-hit__excerpt" }, words),
  );

async function proseOf(index, record) {
  const blocks = await index.load(`prose/${record.position}.json`);
  return blocks.filter(([kind]) => kind !== "heading").map(([, spans]) => spans.map(([text]) => text).join("")).join(" ");
}

async function memoryHits(index, text) {
  const { positions, terms } = await rank(index, "memories", text);
  const hits = (await Promise.all(positions.slice(0, SHOWN).map((position) => index.memory(position)))).map((one) =>
    hit(address(`memories/?id=${one.id}`), `Memory · ${one.project ?? one.kind}`, marked(one.title, terms), memoryPill(), excerpt(one.text, terms)),
  );
  return { hits, summary: counted(positions.length, "Memory", "Memories"), heldBack: 0 };
}

async function recordHits(index, text, type, everyStanding) {
  const [all, { positions, terms, exact }] = await Promise.all([index.records(), rankRecords(index, text)]);
  const found = positions.map((position) => all[position]).filter((one) => !type || one.type === type);
  // Whoever types an id wants that Record, whatever its standing.
  const kept = found.filter((one) => everyStanding || exact.includes(one.position) || standingOn(one.days) === "in_force");
  const hits = (await Promise.all(kept.slice(0, SHOWN).map((one) => index.card(one.position)))).map((one) => {
    const lead = `${kindOf(one)} · ${one.scope.join(", ") || "org-wide"}${relievesNothing(one) ? " · relieves nothing" : ""}`;
    const element = hit(recordAddress(one), lead, marked(one.title, terms), pill(one), marked(one.summary, terms));
    if (!element.lastChild.querySelector("mark")) {
      const withSummary = (prose) => (prose.includes(one.summary) ? prose : `${one.summary} ${prose}`.trim());
      proseOf(index, one).then((prose) => fill(element.lastChild, excerpt(withSummary(prose), terms)), () => {});
    }
    return element;
  });
  if (found[0]?.end != null) {
    const [old, successor] = await Promise.all([found[0], all[found[0].end]].map((one) => index.card(one.position)));
    const lead = `The best match, “${old.title}”, was superseded by`;
    const offer = hit(recordAddress(successor), lead, successor.title, pill(successor), successor.summary, "bb-hit--successor");
    const twice = hits.findIndex((one) => one.href === offer.href);
    if (twice >= 0) hits.splice(twice, 1);
    hits.splice(kept[0] === found[0] ? 1 : 0, 0, offer);
  }
  const summary = `${counted(kept.length, "Record")}${everyStanding || exact.length ? "" : " in force"}`;
  return { hits, summary, heldBack: found.length - kept.length };
}

export function mountSearch(form, number) {
  const input = form.querySelector("input");
  const bar = h("div", { class: "bb-panel__bar", role: "group", "aria-label": "Filters" });
  const list = h("div", { role: "listbox", id: `__hits${number}`, "aria-label": "Results" });
  const foot = h("div", { class: "bb-panel__foot", role: "status" });
  // Pressing inside keeps the focus in the box.
  const panel = h("div", { class: "bb-panel", hidden: true, mousedown: (event) => event.preventDefault() }, bar, list, foot);
  const choice = { type: "", everyStanding: false };
  let active = -1;
  let latest = 0;

  function open(isOpen) {
    panel.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    if (!isOpen) select(-1);
  }

  function select(at) {
    active = at;
    [...list.children].forEach((option, place) => option.setAttribute("aria-selected", place === at));
    if (at < 0) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", list.children[at].id);
    list.children[at].scrollIntoView({ block: "nearest" });
  }

  function button(words, change, isPressed) {
    const click = () => {
      Object.assign(choice, change);
      input.focus();
      update();
    };
    return h("button", { type: "button", "aria-pressed": isPressed == null ? null : String(isPressed), click }, words);
  }

  async function update() {
    const text = input.value.trim();
    const mine = ++latest;
    if (!text) return open(false);
    const { type, everyStanding } = choice;
    list.setAttribute("aria-busy", "true");
    const asking = withIndex((index) => Promise.all([type === MEMORY ? memoryHits(index, text) : recordHits(index, text, type, everyStanding), index.manifest]));
    const [{ hits, summary, heldBack }, { memories }] = await asking.catch(() => [{ hits: [], summary: FAILED }, {}]);
    if (mine !== latest) return;
    const types = [["", "All"], ...TYPES.map((one) => [one, typePlural(one)]), ...(memories ? [[MEMORY, "Memories"]] : [])];
    const page = type === MEMORY ? `memories/?${new URLSearchParams({ q: text })}` : `browse/?${new URLSearchParams({ q: text, ...(type && { type }) })}`;
    hits.forEach((option, place) => (option.id = `__hit${number}-${place}`));
    fill(bar, types.map(([value, words]) => button(words, { type: value }, value === type)));
    fill(list, hits);
    fill(
      foot,
      h(
        "span",
        {},
        `${summary}${summary === FAILED ? "" : "."} `,
        heldBack > 0 && button(`Show ${heldBack} more not in force`, { everyStanding: true }),
        everyStanding && type !== MEMORY && button("Show only what is in force", { everyStanding: false }),
      ),
      h("a", { href: address(page) }, "All results and filters"),
    );
    list.hidden = !hits.length;
    list.removeAttribute("aria-busy");
    open(form.contains(document.activeElement));
    select(-1);
  }

  function onKey(event) {
    const count = panel.hidden ? 0 : list.children.length;
    if (event.isComposing) return;
    if (event.key === "Escape" && !panel.hidden) open(false);
    else if (event.key === "ArrowDown" && count) select((active + 1) % count);
    else if (event.key === "ArrowUp" && count) select((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else return;
    event.preventDefault();
  }

  for (const [name, value] of Object.entries({ role: "combobox", "aria-expanded": false, "aria-controls": list.id, "aria-autocomplete": "list" })) {
    input.setAttribute(name, value);
  }
  form.append(panel);
  input.addEventListener("input", update);
  input.addEventListener("keydown", onKey);
  input.addEventListener("focus", () => {
    Promise.all([ready(), withIndex((index) => index.records())]).catch(() => {});
    if (panel.hidden) update();
  });
  form.addEventListener("focusout", (event) => form.contains(event.relatedTarget) || open(false));
  if (number === 0) document.addEventListener("keydown", (event) => focusOnSlash(event, input));
}

function focusOnSlash(event, input) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  input.select();
  input.focus();
}
