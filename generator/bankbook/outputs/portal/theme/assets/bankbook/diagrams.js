// Draws Mermaid diagrams. Where one can't be drawn, its source stays.
import { address, loadScript } from "./data.js";
import { h, keepingTargetInView } from "./dom.js";
import { offerToEnlarge } from "./enlarge.js";

async function loadMermaid(source) {
  if (new URL(source).pathname.endsWith(".mjs")) return (await import(source)).default;
  await loadScript(source);
  return globalThis.mermaid;
}

export async function mount() {
  const library = document.querySelector("[data-bb-mermaid]")?.dataset.bbMermaid;
  if (!library) return;
  const theme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "neutral";
  const ready = loadMermaid(address(library)).then((mermaid) => {
    mermaid.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme });
    return mermaid;
  });
  for (const [number, source] of [...document.querySelectorAll("[data-bb-diagram]")].entries()) {
    try {
      const { svg } = await (await ready).render(`__diagram${number}`, source.textContent);
      const picture = h("div", { class: "bb-diagram" });
      picture.innerHTML = svg; // Mermaid sanitises it at this security level
      picture.prepend(...source.querySelectorAll(":scope > [id]")); // its Clause's anchor
      keepingTargetInView(() => source.replaceWith(picture));
      const drawing = picture.querySelector("svg");
      offerToEnlarge(drawing, () => drawing.viewBox.baseVal?.width ?? 0);
    } catch {
      source.before(h("p", { class: "bb-count" }, "This diagram couldn’t be drawn, so here is its source."));
    }
  }
}
