// Lets a picture that was shrunk to fit the page open at a size that can be read.
import { button, h } from "./dom.js";

// A picture that is shown at nearly its own size gains nothing.
const WORTHWHILE = 1.1;

export function mount() {
  // A picture in a link has its own use for a click.
  const images = [...document.querySelectorAll(".md-content img")].filter((image) => !image.closest("a"));
  for (const image of images) offerToEnlarge(image, () => image.naturalWidth);
}

export function offerToEnlarge(picture, ownWidth) {
  const opener = button("Enlarge", () => openLarger(picture, ownWidth()));
  opener.classList.add("bb-enlarge");

  function update() {
    // One that its author made small is not squeezed by the page.
    const fillsItsPlace = picture.getBoundingClientRect().width >= 0.9 * picture.closest("p, li, td, div, figure, article").clientWidth;
    const isShrunk = fillsItsPlace && ownWidth() > WORTHWHILE * picture.getBoundingClientRect().width;
    picture.classList.toggle("bb-shrunk", isShrunk);
    if (!isShrunk) opener.remove();
    else if (!opener.isConnected) picture.after(opener);
  }
  new ResizeObserver(() => requestAnimationFrame(update)).observe(picture);
  picture.addEventListener("load", update);
  picture.addEventListener("click", () => opener.isConnected && opener.click());
}

function openLarger(picture, width) {
  const copy = picture.cloneNode(true);
  const own = `width: ${width}px; height: auto; max-width: none`;
  const fitted = `width: min(95vw, ${width}px); height: auto; max-width: none`;
  // It opens fitted to the window, unless that would be no larger than it was.
  let isFitted = width > innerWidth && 0.9 * innerWidth > WORTHWHILE * picture.getBoundingClientRect().width;
  const size = button("", () => show(!isFitted));

  function show(fits) {
    isFitted = fits;
    copy.style.cssText = fits ? fitted : own;
    size.textContent = fits ? "Full size" : "Fit to the window";
  }
  const dialog = h(
    "dialog",
    { class: "bb-enlarged", "aria-label": picture.alt || "Diagram", close: () => dialog.remove(), click: (event) => event.target === dialog && dialog.close() },
    h("p", {}, button("Close", () => dialog.close()), width > innerWidth && size),
    h("div", { tabindex: 0 }, copy),
  );
  copy.classList.remove("bb-shrunk");
  show(isFitted);
  document.body.append(dialog);
  dialog.showModal();
}
