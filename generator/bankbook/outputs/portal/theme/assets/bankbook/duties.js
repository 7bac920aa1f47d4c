// A binding Record's Clauses, for a list that is opened out to its duties.
import { clausesFrom } from "./clauses.js";
import { h } from "./dom.js";
import { grouped, runsOf } from "./grouping.js";
import { fromHtml, link, recordAddress } from "./rows.js";

// Kinds of Clause, by their letters: numbered items, bullets and a table's rows.
const LISTS = { n: "ol", b: "ul", r: "ul" };
// Code of more than a few lines, such as a diagram's source, is left to the page.
const isLongCode = ({ kind, text }) => kind === "c" && (text.length > 300 || text.trim().split("\n").length > 3);

// `exceptions` are the cards of those in force that relieve the reader of some or all of the Record.
export function dutiesOf(record, rows, exceptions, repo) {
  const clauses = clausesFrom(rows).filter((one) => record.type !== "Decision" || one.isDecided);
  const shown = new Set(clauses);
  const under = grouped(clauses, (one) => [shown.has(one.parent) ? one.parent : null]);
  const relieving = grouped(exceptions, (one) => one.covers?.[record.id].ids ?? []);
  const page = recordAddress(record).split("#")[0] + (repo ? `?${new URLSearchParams({ repo })}` : "");

  // The terms are given once, on the first of a run of Clauses that an Exception covers.
  function mark(clause, exception) {
    if (relieving.get(clause.parent?.id)?.includes(exception)) return [" ", h("span", { class: "bb-relieved" }, "Relieved, as above")];
    return h("span", { class: "bb-relief bb-relieved" }, h("strong", {}, "Relieved"), " by ", link(exception), ", ", fromHtml(exception.terms), `. ${exception.conditions}`);
  }

  function drawn(clause) {
    const inner = listOf(under.get(clause));
    const marks = (relieving.get(clause.id) ?? []).map((exception) => mark(clause, exception));
    const anchor = h("a", { class: "bb-duty__link bb-screen-only", href: `${page}#${clause.id}`, "aria-label": "This Clause on its page" }, "#");
    const text = isLongCode(clause) ? h("a", { href: anchor.href }, "See the code or diagram on its page") : clause.text;
    const words = h(clause.kind === "c" ? "pre" : "p", { class: `bb-duty bb-duty--${clause.kind}` }, text, under.has(clause) && !inner.length && " […]", anchor, marks);
    return h(LISTS[clause.kind] ? "li" : "div", { value: clause.kind === "n" && (clause.number ?? 0) }, words, inner);
  }

  function listOf(siblings = []) {
    return runsOf(siblings.filter((one) => !one.aside), (one) => one.kind + one.style).map(([, run]) => {
      const [{ kind, style }] = run;
      return h(LISTS[kind] ?? "div", { "data-style": kind === "n" && (style ?? "1.") }, run.map(drawn));
    });
  }

  const all = listOf(under.get(null));
  return h("div", { class: "bb-duties" }, all.length ? all : h("p", { class: "bb-muted" }, "No Clauses can be listed here. ", link(record, "Read its page"), "."));
}
