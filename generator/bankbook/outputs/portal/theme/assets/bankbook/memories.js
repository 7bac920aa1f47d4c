// Search and filters over Memories, and the view of one among its neighbours in time.
import { address, latestIndex } from "./data.js";
import { h, latestInto } from "./dom.js";
import { addressState, field, filterForm } from "./filters.js";
import { rank } from "./ranking.js";
import { memoryPill, pageOf } from "./rows.js";

import { counted } from "./words.js";
const index = await latestIndex();

const memoryAt = (position) => index.memory(position);
const PER_PAGE = 20;
const NEIGHBOURS = 3;
const linkTo = (name, value, words, attributes) => h("a", { href: address(`memories/?${new URLSearchParams({ [name]: value })}`), ...attributes }, words);

export async function mount(holder) {
  const results = holder.querySelector("[data-bb-results]");
  const id = new URLSearchParams(location.search).get("id");
  if (id) return latestInto(results, single)(id);
  const labels = await index.load("memory-labels.json");
  const [state, change] = addressState(() => show());
  const filters = [["project", "Project"], ["kind", "Kind"], ["tag", "Tag"], ["file", "File"]];
  const order = h(
    "select",
    { "aria-label": "Order", change: () => change("order", order.value) },
    h("option", { value: "" }, "Recent"),
    h("option", { value: "important", selected: state.get("order") === "important" }, "Important"),
  );
  const [form, narrow] = filterForm(filters.map(([name, label]) => ({ name, label, values: labels[name] })), state, change, field("Order", order));
  const show = latestInto(results, async () => {
    const text = state.get("q")?.trim();
    const found = narrow(text ? (await rank(index, "memories", text)).positions : [...labels.importance.keys()]);
    if (state.get("order") === "important") found.sort((a, b) => labels.importance[b] - labels.importance[a]);
    const [shown, pager] = pageOf(found, state, (number) => change("page", number), PER_PAGE);
    return [h("p", { class: "bb-count", role: "status" }, counted(found.length, "Memory", "Memories")), await list(shown), pager];
  });
  holder.prepend(form);
  show();
}

async function single(id) {
  const [ids, labels] = await Promise.all([index.load("memory-ids.json"), index.load("memory-labels.json")]);
  const positionOf = (wanted) => ids.findIndex((known) => known.includes(wanted));
  const position = positionOf(id);
  const back = h("p", {}, h("a", { class: "bb-more", href: address("memories/") }, "All Memories"));
  if (position < 0) return [h("p", { class: "bb-note" }, "No Memory here has that id. It may have been taken down."), back];
  const memory = await memoryAt(position);
  const timeline = new Map(labels.project).get(memory.project) ?? [...ids.keys()];
  const at = timeline.indexOf(position);
  const near = timeline.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).filter((other) => other !== position);
  const section = async (name, positions) => positions.length > 0 && [h("h2", {}, name), await list(positions)];
  document.title = `${memory.title} - ${document.title}`;
  return [
    await list([position], Infinity),
    h("p", { class: "bb-count" }, `From ${memory.sources.join(", ")}. To propose it as a Record: `, h("code", {}, `bankbook promote ${memory.id}`)),
    await section("Related", (memory.links ?? []).slice(0, PER_PAGE).map(positionOf)),
    await section("Around the same time", near),
    back,
  ];
}

async function list(positions, longest = 900) {
  const item = ({ id, title, text, kind, time, project, other_projects = [], importance = 0.5, tags = [], files = [] }) => {
    const facts = [time?.slice(0, 10) ?? "Undated", kind, [project, ...other_projects].filter(Boolean).join(", "), `importance ${importance}`];
    return h(
      "li",
      { id },
      h("p", { class: "bb-memory__facts" }, memoryPill(), ` ${facts.filter(Boolean).join(" · ")}`),
      linkTo("id", id, title, { class: "bb-memory__title" }),
      h("p", { class: "bb-memory__text" }, text.length > longest ? `${text.slice(0, longest)}…` : text),
      h(
        "p",
        {},
        tags.map((tag) => [linkTo("tag", tag, tag, { class: "bb-chip" }), " "]),
        files.map((file) => [linkTo("file", file, file, { class: "bb-chip bb-chip--file" }), " "]),
      ),
    );
  };
  return h("ol", { class: "bb-memories" }, (await Promise.all(positions.map(memoryAt))).map(item));
}
