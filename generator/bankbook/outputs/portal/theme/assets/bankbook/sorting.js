// Sorts a table by the column whose heading is pressed. A paged table is made whole first.
import { h } from "./dom.js";
import { correctDays } from "./standing.js";

const collator = new Intl.Collator("en", { numeric: true });

async function rowsAt(address) {
  const reply = await fetch(address);
  if (!reply.ok) throw new Error(`${address}: ${reply.status}`);
  const body = new DOMParser().parseFromString(await reply.text(), "text/html").querySelector("[data-bb-sortable] tbody");
  for (const link of body.querySelectorAll("a[href]")) link.href = new URL(link.getAttribute("href"), reply.url);
  correctDays(body);
  return [...body.rows];
}

async function addOtherPages(table) {
  const others = table.dataset.bbSortable.split(" ").filter(Boolean);
  const rows = await Promise.all(others.map(rowsAt));
  table.tBodies[0].append(...rows.flat());
  table.deleteCaption();
  document.querySelector(".bb-pager")?.remove();
}

export function mount(table) {
  let whole;
  const makeWhole = () =>
    (whole ??= addOtherPages(table).catch(() => {
      whole = null;
      table.createCaption().textContent = "The other pages can’t be loaded just now, so only this one is sorted.";
    }));
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const value = (row) => row.cells[column].textContent.trim().replace(/^(–|None)$/, "");
    const sort = async () => {
      await makeWhole();
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      const [body] = table.tBodies;
      // Empty cells stay last in either direction.
      body.append(...[...body.rows].sort((a, b) => !value(a) - !value(b) || direction * collator.compare(value(a), value(b))));
    };
    heading.replaceChildren(h("button", { type: "button", click: sort }, heading.textContent));
  });
}
