// Moves the header's links that don't fit into a menu.
import { h } from "./dom.js";

export function mountHeaderMenu(nav) {
  const links = [...nav.children];
  const opener = h("summary");
  const list = h("div", { class: "bb-menu__list" });
  const menu = h("details", { class: "bb-menu", hidden: true }, opener, list);
  const phone = matchMedia("(max-width: 52em)");
  nav.append(menu);
  nav.classList.add("bb-header__links--fitted");

  function fit() {
    const overflows = () => nav.scrollWidth > nav.clientWidth;
    menu.open = false;
    menu.before(...links);
    menu.hidden = true;
    if (!phone.matches && !overflows()) return;
    menu.hidden = false;
    opener.textContent = "More";
    let shown = links.length;
    while (shown > 0 && (phone.matches || overflows())) list.prepend(links[--shown]);
    if (shown === 0) opener.textContent = "Menu";
  }

  fit();
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(nav.parentElement);
  addEventListener("load", fit); // a logo's width is not known before
  document.addEventListener("click", (event) => menu.contains(event.target) || (menu.open = false));
  menu.addEventListener("focusout", (event) => event.relatedTarget && !menu.contains(event.relatedTarget) && (menu.open = false));
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    menu.open = false;
    opener.focus();
  });
}
