// The register as CSV, for today and by the filters: the twin of register_csv in pages/register.py.
import { address } from "./data.js";
import { h } from "./dom.js";
import { relievesNothing } from "./rows.js";
import { today } from "./today.js";

const COLUMNS = {
  id: (one) => one.id,
  title: (one) => one.title,
  standing: (one) => one.standing,
  rule: (one) => one.ruleLinks.map(({ title }) => title).join("; "),
  rule_id: (one) => one.ruleLinks.map(({ id }) => id).join("; "),
  rule_in_force: (one) => (relievesNothing(one) ? "no" : "yes"),
  scope: (one) => one.scope.join(", ") || "org-wide",
  owners: (one) => one.owners.join(", "),
  first_day: (one) => one.first,
  last_day: (one) => one.last,
  days_left: (one) => one.daysLeft ?? "",
  link: (one, site) => `${site}records/${one.id}/`,
  approved_by: (one) => one.approvers.join(", "),
  aliases: (one) => one.aliases.join(", "),
  rule_aliases: (one) => one.ruleLinks.flatMap(({ aliases }) => aliases).join("; "),
  as_of: today,
};

// Keeps a spreadsheet from running a value as a formula, even one that splits cells at semicolons.
const defused = (piece) => (/^[ "]*[=+@-]/.test(piece.normalize("NFKC")) ? `'${piece}` : piece);
const cell = (value) => `"${String(value).split(";").map(defused).join(";").replaceAll('"', '""')}"`;
const line = (values) => `${values.map(cell).join(",")}\r\n`;

export function csvLink(exceptions, site, isFiltered) {
  function download(event) {
    event.preventDefault();
    const rows = exceptions.map((one) => Object.values(COLUMNS).map((valueOf) => valueOf(one, site)));
    const file = new Blob(["\ufeff", ...[Object.keys(COLUMNS), ...rows].map(line)], { type: "text/csv" }); // Excel needs the mark to read UTF-8
    h("a", { href: URL.createObjectURL(file), download: `exceptions-${today()}${isFiltered ? "-filtered" : ""}.csv` }).click();
  }
  // The built file has every row, so a filtered list must not lead to it.
  const href = isFiltered ? "#" : address("exceptions/exceptions.csv");
  return h("a", { class: "bb-more bb-screen-only", href, click: download }, isFiltered ? "Download these as CSV" : "Download as CSV");
}
