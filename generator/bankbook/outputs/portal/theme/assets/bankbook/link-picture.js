// A picture of a Record's links, drawn from its page's lists: what points at it on the left, what it points at on the right.
import { fill, h, keepingTargetInView, svg } from "./dom.js";
import { onNewDay } from "./today.js";
import { shorten } from "./words.js";

const MOST_PER_SIDE = 4;
const [BOX_WIDTH, BOX_HEIGHT, ROW, GAP] = [190, 44, 56, 100];
const ARROWHEAD = "m-5-4l5 4-5 4";

export function mount(section) {
  const holder = h("div", { class: "bb-picture" });
  const draw = () => fill(holder, picture(linksOn("left"), linksOn("right")));
  draw();
  if (!holder.firstChild) return;
  keepingTargetInView(() => section.querySelector("h2").after(holder));
  onNewDay(draw); // by then, the lists' pills are those of the new day
}

// The Records on one side, each once, with the first of its relations.
function linksOn(side) {
  const byAddress = new Map();
  for (const item of document.querySelectorAll(`.bb-record__main > section li[data-bb-${side}]`)) {
    const { textContent: title, href } = item.querySelector("a");
    const relation = item.closest(".bb-chain") ? "superseded by" : item.querySelector(".bb-muted").textContent.slice(1, -1);
    const link = { title, href, relation, type: item.getAttribute(`data-bb-${side}`), pill: item.querySelector(".bb-pill") };
    if (!byAddress.has(href)) byAddress.set(href, link);
  }
  return [...byAddress.values()];
}

function picture(allLeft, allRight) {
  const [left, right] = [allLeft, allRight].map((side) => side.slice(0, MOST_PER_SIDE));
  if (!left.length && !right.length) return null;
  const height = ROW * Math.max(left.length, right.length);
  const middle = height / 2;
  const centre = left.length ? BOX_WIDTH + GAP : 0;
  const width = centre + BOX_WIDTH + (right.length ? GAP + BOX_WIDTH : 0) + 4; // with room for the boxes' outlines
  const placeOf = (side, row) => middle + ROW * (row - (side.length - 1) / 2);

  const incoming = left.map((link, row) => {
    const y = placeOf(left, row);
    return [edge(`M${BOX_WIDTH} ${y}h78c12 0 4 ${middle - y} 21 ${middle - y}`), label(link, BOX_WIDTH + 4, y), linked(link, 0, y)];
  });
  const outgoing = right.map((link, row) => {
    const [x, y] = [centre + BOX_WIDTH, placeOf(right, row)];
    return [edge(`M${x} ${middle}c16 0 6 ${y - middle} 22 ${y - middle}h77`), label(link, x + 20, y), linked(link, x + GAP, y)];
  });
  const own = svg("g", { class: "bb-own", transform: moveTo(centre, middle) }, box(thisRecord()));
  const isCut = Math.max(allLeft.length, allRight.length) > MOST_PER_SIDE;
  return [
    svg("svg", { viewBox: `-2 0 ${width} ${height}`, width, role: "group", "aria-label": "A picture of this Record’s links" }, incoming, outgoing, own),
    isCut && h("p", { class: "bb-count" }, "The picture has room for only some of the links."),
  ];
}

function thisRecord() {
  const part = (selector) => document.querySelector(`.bb-head ${selector}`);
  return { title: part("h1").textContent, type: part(".bb-eyebrow a").textContent, pill: part(".bb-pill") };
}

const moveTo = (x, y) => `translate(${x} ${y - BOX_HEIGHT / 2})`;
const edge = (line) => svg("path", { class: "bb-edge", d: line + ARROWHEAD });
const label = ({ relation }, x, y) => svg("text", { x, y: y - 6 }, shorten(relation, 15));
const linked = (link, x, y) => svg("a", { href: link.href, transform: moveTo(x, y) }, box(link));

function box({ title, type, pill }) {
  const room = /^[ -~]*$/.test(title) ? 29 : 16; // other scripts' letters may be twice as wide
  return svg(
    "g",
    { class: pill.className.replaceAll("bb-pill", "bb-node") },
    svg("title", {}, title),
    svg("rect", { width: BOX_WIDTH, height: BOX_HEIGHT, rx: 6 }),
    svg("text", { x: 10, y: 17 }, `${type} · ${pill.textContent}`),
    svg("text", { x: 10, y: 34 }, shorten(title, room)),
  );
}
