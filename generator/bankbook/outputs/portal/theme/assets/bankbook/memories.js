// Search and filters over Memories, and the view of one among its neighbours in time.
import { asked } from "./address-state.js";
import { address } from "./data.js";
import { h, note } from "./dom.js";
import { menu, menusFor, narrow, wordsBox } from "./filters.js";
import { countLine, liveList, pageOf } from "./live-list.js";
import { rank } from "./ranking.js";
import { memoryPill } from "./rows.js";
import { counted } from "./words.js";

const PER_PAGE = 20;
const NEIGHBOURS = 3;
const LONGEST_IN_A_LIST = 900;
const MENUS = { project: "Project", kind: "Kind", tag: "Tag", file: "File" };
const pageTitle = document.title;
const linkTo = (name, value, words, attributes) => h("a", { href: address(`memories/?${new URLSearchParams({ [name]: value })}`), ...attributes }, words);

export function mount(holder) {
  if (asked("id")) return liveList(holder, (index) => ({ content: () => single(index, asked("id")) }), { keys: ["id"] });
  const controls = [wordsBox(), ...menusFor(MENUS), menu("order", "Order", { any: "Recent" })];
  liveList(holder, answer, { controls, changesByDay: false, isBuiltWhole: false });
}

async function answer(index) {
  const { importance, ...choices } = await index.load("memory-labels.json");
  const text = asked("q").trim();
  const { positions, notes = [] } = text ? await rank(index, "memories", text) : { positions: [...importance.keys()] };
  const { kept, menus } = narrow(positions, choices);
  if (asked("order") === "important") kept.sort((a, b) => importance[b] - importance[a]);

  async function content() {
    const [shown, pager] = pageOf(kept, PER_PAGE);
    return [notes.map(note), countLine(counted(kept.length, "Memory", "Memories")), await list(index, shown), pager];
  }
  return { content, menus: { ...menus, order: [["important", null, "Important"]] } };
}

async function single(index, id) {
  const [ids, labels] = await Promise.all([index.load("memory-ids.json"), index.load("memory-labels.json")]);
  const positionOf = (wanted) => ids.findIndex((known) => known.includes(wanted));
  const position = positionOf(id);
  const back = h("p", {}, h("a", { class: "bb-more", href: address("memories/") }, "All Memories"));
  if (position < 0) return [note("No Memory here has that id. It may have been taken down."), back];
  const memory = await index.memory(position);
  const timeline = new Map(labels.project).get(memory.project) ?? [...ids.keys()];
  const at = timeline.indexOf(position);
  const near = timeline.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).filter((other) => other !== position);
  const [related, pager] = pageOf(memory.links ?? [], PER_PAGE);
  const section = async (name, positions) => positions.length > 0 && [h("h2", {}, name), await list(index, positions)];
  document.title = `${memory.title} - ${pageTitle}`;
  return [
    await list(index, [position], { isWhole: true }),
    h("p", { class: "bb-count" }, `From ${memory.sources.join(", ")}. To propose it as a Record: `, h("code", {}, `bankbook promote ${memory.id}`)),
    await section("Related", related.map(positionOf)),
    pager,
    await section("Around the same time", near),
    back,
  ];
}

// `html` is null for a note without Markdown, and otherwise its opening and, if there is more, the whole.
function body(text, html, isWhole) {
  if (!html) return h("p", { class: "bb-memory__text" }, isWhole || text.length <= LONGEST_IN_A_LIST ? text : `${text.slice(0, LONGEST_IN_A_LIST)}…`);
  const [opening, whole] = html;
  const element = h("div", { class: "bb-body bb-memory__body" });
  element.innerHTML = (isWhole && whole) || opening; // the build sanitised it
  return element;
}

async function list(index, positions, { isWhole = false } = {}) {
  async function item(position) {
    const [memory, html] = await Promise.all([index.memory(position), index.inBatch("memory-html", index.manifest.memories_per_file, position)]);
    const { id, title, text, kind, other_kinds = [], time, project, other_projects = [], importance = 0.5, tags = [], files = [] } = memory;
    const facts = [time?.slice(0, 10) ?? "Undated", [kind, ...other_kinds].join(", "), [project, ...other_projects].filter(Boolean).join(", "), `importance ${importance}`];
    return h(
      "li",
      { id },
      h("p", { class: "bb-memory__facts" }, memoryPill(), ` ${facts.filter(Boolean).join(" · ")}`),
      linkTo("id", id, title, { class: "bb-memory__title" }),
      body(text, html, isWhole),
      h(
        "p",
        {},
        tags.map((tag) => [linkTo("tag", tag, tag, { class: "bb-chip" }), " "]),
        files.map((file) => [linkTo("file", file, file, { class: "bb-chip bb-chip--file" }), " "]),
      ),
    );
  }
  return h("ol", { class: "bb-memories" }, await Promise.all(positions.map(item)));
}
