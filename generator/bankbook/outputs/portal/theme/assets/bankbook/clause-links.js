// On a Record's page: a link to copy for any Clause, and the Exceptions beside the Clauses that they cover.
import { showDay } from "./dated.js";
import { banner, h } from "./dom.js";

const CLAUSE_ID = /^c-[0-9a-f]{10}$/;
const STEPS = { ArrowDown: 1, ArrowUp: -1 };
const SAID_FOR_MS = 2500;

// An element that had an anchor already has the Clause's inside it.
const holderOf = (anchor) => (anchor.matches("span") ? (anchor.closest("tr") ?? anchor.parentElement) : anchor);

export function mount(body) {
  const anchors = [...body.querySelectorAll("[id^='c-']")].filter(({ id }) => CLAUSE_ID.test(id));
  showExceptions(body, anchors);
  const offer = anchors.length ? copyLink(body, anchors) : null;
  const gone = banner("proposed", "The Clause in this link is not here.", "It has been reworded or removed.");

  function followAddress() {
    const id = location.hash.slice(1);
    const anchor = anchors.find((one) => one.id === id);
    gone.remove();
    if (anchor) {
      reveal(anchor);
      offer(anchor);
    } else if (CLAUSE_ID.test(id)) {
      body.closest(".md-content__inner").prepend(gone);
      scrollTo(0, 0);
    }
  }
  addEventListener("hashchange", followAddress);
  followAddress();
}

function showExceptions(body, anchors) {
  for (const template of document.querySelectorAll("template[data-bb-beside]")) {
    const covered = anchors.filter(({ id }) => template.dataset.bbBeside.includes(id));
    for (const holder of covered.map(holderOf)) {
      const words = holder.matches("tr") ? holder.lastElementChild : holder;
      words.insertBefore(template.content.cloneNode(true), words.querySelector(":scope > :is(ul, ol, p, pre, table, div)"));
    }
  }
  showDay(body);
}

function reveal(anchor) {
  for (let closed; (closed = anchor.closest("details:not([open])")); ) closed.open = true;
  const { top } = anchor.getBoundingClientRect();
  if (top < 0 || top > innerHeight - 100) anchor.scrollIntoView();
}

// One link serves every Clause, so it is one tab stop. It follows the pointer, a tap and the arrow keys.
function copyLink(body, anchors) {
  const byHolder = new Map(anchors.map((anchor) => [holderOf(anchor), anchor]));
  const said = h("span", { role: "status" });
  const link = h("a", { title: "Copy a link to this Clause. The up and down keys choose another.", click: copy, keydown: step }, "#");
  const marker = h("span", { class: "bb-copy bb-screen-only" }, said, link);
  let current;

  function offer(anchor) {
    current = anchor;
    link.href = `#${anchor.id}`;
    link.ariaLabel = `Copy a link to: ${holderOf(anchor).textContent.trim().slice(0, 100)}`;
    marker.style.top = `${holderOf(anchor).getBoundingClientRect().top - body.getBoundingClientRect().top}px`;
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
    setTimeout(() => (said.textContent = ""), SAID_FOR_MS);
  }

  function step(event) {
    const next = anchors[anchors.indexOf(current) + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    reveal(next);
    offer(next);
  }

  function point({ target }) {
    while (target !== body && !byHolder.has(target)) target = target.parentElement;
    if (target !== body) offer(byHolder.get(target));
  }

  for (const event of ["pointermove", "pointerdown"]) body.addEventListener(event, point);
  body.prepend(marker);
  offer(anchors[0]);
  return offer;
}
