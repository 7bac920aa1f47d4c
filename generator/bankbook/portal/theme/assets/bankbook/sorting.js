// Sorts a table by the column whose heading is pressed.
import { h } from "./dom.js";

const collator = new Intl.Collator("en", { numeric: true });

export function mount(table) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => {
    const value = (row) => row.cells[column].textContent.trim().replace(/^(–|None)$/, "");
    const sort = () => {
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
