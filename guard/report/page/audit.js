// The project's text enters the page only as text nodes. One page of rows exists at a time.
"use strict";

const PAGE = 50;
const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const sites = JSON.parse(byId("data").textContent);
const form = byId("filters");
let found = sites;
let page = 0;

const isDebt = (site) => site.standing === "bare" || site.standing === "pending";
const fixOf = (site) => (site.suggested ? (site.doubt ? "review" : "sure") : "none");
const FILTERS = {
  verdict: (site, value) => (value === "bare" ? isDebt(site) : site.standing === value),
  fix: (site, value) => isDebt(site) && fixOf(site) === value,
  package: (site, value) => site.package === value,
  error: (site, value) => site.error === value,
  story: (site, value) => site.story === value,
  search: (site, words) => words.every((word) => searchable(site).includes(word)),
};

// The lines before a site are left out: they may be its neighbour's.
function searchable(site) {
  const { path, line, scope, error, text, reasons, suggested, source } = site;
  site.words ??= [`${path}:${line}`, scope, error, text, reasons, suggested, source].flat().join("\n").toLowerCase();
  return site.words;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function sourceOf({ line, before = [], source = [] }) {
  const lines = [...before, ...source].map((text, n) => {
    const made = element("span", n < before.length ? "faint" : "own", text);
    made.dataset.line = line - before.length + n;
    return made;
  });
  return element("pre", "", ...lines);
}

function reasonOf(site) {
  const badge = element("span", `badge ${site.standing}`, site.standing);
  if (site.standing === "reasoned") {
    return [badge, site.reasons ? element("code", "", site.reasons) : element("small", "", "Computed at run time")];
  }
  if (!site.suggested) return [badge, isDebt(site) && element("small", "", "No suggestion")];
  const facts = [site.field && `field ${site.field}`, site.limit && `limit ${site.limit}`].filter(Boolean);
  return [
    badge,
    element("code", "", `→ ${site.suggested}`),
    facts.length && element("small", "", facts.join(", ")),
    element("small", site.doubt ? "" : "good", site.doubt ? `To review: ${site.doubt}` : "Sure: guard fix writes it"),
  ];
}

function rowOf(site) {
  const parts = `${site.path}:${site.line}`.split(/(?<=\/)/);
  const place = element("b", "", ...parts.flatMap((part) => [part, element("wbr", "")]));
  return element(
    "tr",
    "",
    element("td", "", place, element("small", "", site.scope), element("small", "", site.error)),
    element("td", "", sourceOf(site)),
    element("td", "", ...reasonOf(site)),
  );
}

function show(wanted) {
  const pages = Math.max(1, Math.ceil(found.length / PAGE));
  page = Math.min(Math.max(wanted, 0), pages - 1);
  const shown = found.slice(page * PAGE, (page + 1) * PAGE);
  const range = pages > 1 ? `, showing ${number(page * PAGE + 1)} to ${number(page * PAGE + shown.length)}` : "";
  byId("rows").replaceChildren(...shown.map(rowOf));
  byId("window").scrollTop = 0;
  byId("status").textContent = found.length ? `${number(found.length)} of ${number(sites.length)}${range}` : "No site matches.";
  byId("page").textContent = `Page ${number(page + 1)} of ${number(pages)}`;
  // Not `disabled`, which would throw the keyboard's focus off the button at the last page.
  byId("previous").setAttribute("aria-disabled", page === 0);
  byId("next").setAttribute("aria-disabled", page === pages - 1);
}

function filter() {
  const chosen = [...new FormData(form)]
    .filter(([, value]) => value)
    .map(([name, value]) => [FILTERS[name], name === "search" ? value.toLowerCase().split(/\s+/) : value]);
  found = sites.filter((site) => chosen.every(([passes, value]) => passes(site, value)));
  show(0);
}

function clear() {
  for (const field of form.querySelectorAll("[name]")) field.value = "";
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => {
  clear();
  filter();
});
byId("previous").addEventListener("click", () => show(page - 1));
byId("next").addEventListener("click", () => show(page + 1));

for (const tile of document.querySelectorAll(".tile")) {
  tile.addEventListener("click", () => {
    clear();
    form.elements.verdict.value = "bare";
    if (tile.dataset.filter === "package") form.elements.package.value = tile.dataset.name;
    else form.elements.search.value = `${tile.dataset.name}:`;
    filter();
    byId("sites").focus({ preventScroll: true });
    byId("sites").scrollIntoView();
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    form.elements.search.focus();
    form.elements.search.select();
  }
});

filter();
