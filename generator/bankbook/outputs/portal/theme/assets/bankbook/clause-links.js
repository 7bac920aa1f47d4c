// On a Record's page: a link to copy for any Clause, and the Exceptions beside the Clauses that they cover.
import { showDay } from "./dated.js";
import { banner, h } from "./dom.js";

const CLAUSE_ID = /^c-[0-9a-f]{10}$/;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

// An element that had an anchor already has the Clause's inside it.
const holderOf = (anchor) => (anchor.matches("span") ? (anchor.closest("tr") ?? anchor.parentElement) : anchor);

export function mount(body) {
  const anchors = [...body.querySelectorAll("[id^='c-']")].filter(({ id }) => CLAUSE_ID.test(id));
  showExceptions(anchors);
  showDay(body);
  const goTo = anchors.length && copyLink(body, anchors);
  const gone = banner("proposed", "The Clause in this link is not here.", "It has been reworded or removed.");

  function followAddress() {
    const id = location.hash.slice(1);
    const anchor = anchors.find((one) => one.id === id);
    gone.remove();
    if (anchor) return goTo(anchor);
    if (!CLAUSE_ID.test(id)) return;
    body.closest(".md-content__inner").prepend(gone);
    scrollTo(0, 0);
  }
  addEventListener("hashchange", followAddress);
  followAddress();
}

function showExceptions(anchors) {
  for (const template of document.querySelectorAll("template[data-bb-beside]")) {
    const covered = anchors.filter(({ id }) => template.dataset.bbBeside.includes(id));
    for (const holder of covered.map(holderOf)) {
      const words = holder.matches("tr") ? holder.lastElementChild : holder;
      words.insertBefore(template.content.cloneNode(true), words.querySelector(":scope > :is(ul, ol, p, pre, table, div)"));
    }
  }
}

// One link serves every Clause, so it is one tab stop. It follows the pointer, a tap and the arrow keys.
function copyLink(body, anchors) {
  const byHolder = new Map(anchors.map((anchor) => [holderOf(anchor), anchor]));
  const said = h("span", { role: "status" });
  const link = h("a", { title: "Copy a link to this Clause. The up and down keys choose another.", click: copy, keydown: step });
  const marker = h("span", { class: "bb-copy bb-screen-only" }, said, link);
  let current;

  function offer(anchor) {
    if (anchor !== current) said.textContent = "";
    current = anchor;
    link.href = `#${anchor.id}`;
    link.ariaLabel = `Copy a link to: ${holderOf(anchor).textContent.trim().slice(0, 100)}`;
    marker.style.top = `${holderOf(anchor).getBoundingClientRect().top - body.getBoundingClientRect().top}px`;
  }

  function goTo(anchor) {
    for (let closed; (closed = anchor.closest("details:not([open])")); ) closed.open = true;
    holderOf(anchor).scrollIntoView({ block: "nearest" });
    offer(anchor);
  }

  // The address gets it too, for where there is no clipboard. The page and the keyboard keep their places.
  async function copy(event) {
    event.preventDefault();
    const top = scrollY;
    location.replace(link.href);
    scrollTo({ top });
    link.focus({ preventScroll: true });
    try {
      await navigator.clipboard.writeText(link.href);
      said.textContent = "Link copied";
    } catch {
      said.textContent = "Copy it from the address bar";
    }
  }

  function step(event) {
    const next = anchors[anchors.indexOf(current) + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    goTo(next);
  }

  function point({ target }) {
    while (target !== body && !byHolder.has(target)) target = target.parentElement;
    if (target !== body) offer(byHolder.get(target));
  }

  for (const event of ["pointermove", "pointerdown"]) body.addEventListener(event, point);
  body.prepend(marker);
  offer(anchors[0]);
  return goTo;
}
