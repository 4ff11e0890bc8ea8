// The project's text enters the page only as text nodes. One page of rows exists at a time.
// The view (filters, search and page) lives in the address, so it survives a reload, Back and being shared.
"use strict";

const PAGE_SIZE = 50;
const byId = (id) => document.getElementById(id);
const number = (n) => n.toLocaleString("en");
const sites = JSON.parse(byId("data").textContent);
const form = byId("filters");

// ---- Which sites a view holds

const isDebt = (site) => ["bare", "generic", "unknown"].includes(site.standing);

function hasVerdict(site, verdict) {
  if (verdict === "debt") return isDebt(site);
  if (verdict === "pending") return Boolean(site.pending);
  if (verdict === "counted") return isDebt(site) || site.standing === "reasoned";
  return site.standing === verdict;
}

function kindOfFix(site) {
  if (!site.suggested) return "none";
  return site.doubt ? "review" : "sure";
}

// Lines that are shown only for the condition are left out: they may be a neighbour's.
function searchableText(site) {
  if (site.searchable === undefined) {
    const ownLines = (site.excerpt ?? []).filter(([, , isOwn]) => isOwn).map(([, text]) => text);
    const { path, line, id, scope, error, field, messages, reasons, suggested, whyExempt } = site;
    const parts = [`${path}:${line}`, id, scope, error, field, messages, reasons, suggested, whyExempt, ownLines];
    site.searchable = parts.flat().join("\n").toLowerCase();
  }
  return site.searchable;
}

const FILTERS = {
  search: (site, text) => text.toLowerCase().split(/\s+/).every((word) => searchableText(site).includes(word)),
  verdict: hasVerdict,
  fix: (site, kind) => isDebt(site) && kindOfFix(site) === kind,
  package: (site, name) => site.package === name,
  error: (site, name) => site.error === name,
  story: (site, name) => site.story === name,
  file: (site, path) => site.path === path,
  reason: (site, code) => (site.reasons ?? []).includes(code),
};

function filtersOf(view) {
  return [...view].filter(([name, value]) => Object.hasOwn(FILTERS, name) && value);
}

// ---- One row

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function placeCell(site) {
  const parts = `${site.path}:${site.line}`.split(/(?<=\/)/);
  const place = element("b", "", ...parts.flatMap((part) => [part, element("wbr", "")]));
  return element("td", "", place, element("small", "", site.scope), element("small", "", site.error));
}

function sourceCell({ excerpt = [], messages = [] }) {
  const lines = excerpt.map(([line, text, isOwn], index) => {
    const made = element("span", isOwn ? "own" : "faint", text);
    made.dataset.line = line;
    made.classList.toggle("after-gap", index > 0 && line > excerpt[index - 1][0] + 1);
    return made;
  });
  const letters = (text) => text.replace(/[\s"'\\]/g, ""); // a message may be written as several strings
  const source = letters(excerpt.map(([, text]) => text).join(""));
  const isInSource = (message) => message.split("{}").every((part) => source.includes(letters(part)));
  const elsewhere = messages.filter((message) => !isInSource(message));
  const quotes = elsewhere.map((message) => element("p", "message", element("q", "", message)));
  return element("td", "", element("pre", "", ...lines), ...quotes);
}

function suggestionOf(site) {
  if (!site.suggested) return [element("small", "", "No suggestion")];
  const facts = [site.field && `field ${site.field}`, site.limit && `limit ${site.limit}`].filter(Boolean);
  const advice = site.doubt
    ? element("small", "", `To review: ${site.doubt}`)
    : element("small", "good", "Sure: guard fix writes it");
  return [element("code", "", `→ ${site.suggested}`), facts.length && element("small", "", facts.join(", ")), advice];
}

function reasonCell(site) {
  const parts = [element("span", `badge ${site.standing}`, site.standing)];
  if (site.pending) parts.push(element("span", "badge", "pending"));
  if (site.reasons) parts.push(element("code", "", site.reasons.join(", ")), " ");
  else if (site.standing === "reasoned") parts.push(element("small", "", "Computed at run time"));
  if (isDebt(site)) parts.push(...suggestionOf(site));
  if (site.whyBare) parts.push(element("p", "why", site.whyBare));
  if (site.whyExempt) parts.push(element("p", "why", site.whyExempt));
  if (site.standing === "unknown") parts.push(element("p", "why", "The source does not tell whether it has a code."));
  if (site.standing === "uncounted") parts.push(element("p", "why", "Its framework has no place for a Reason."));
  return element("td", "", ...parts);
}

// ---- The list

let shown = { page: 1, pages: 1 };

function currentView() {
  return new URLSearchParams(location.hash.slice(1));
}

function render() {
  const view = currentView();
  const filters = filtersOf(view);
  const found = sites.filter((site) => filters.every(([name, value]) => FILTERS[name](site, value)));
  const pages = Math.max(1, Math.ceil(found.length / PAGE_SIZE));
  const page = Math.min(Math.max(parseInt(view.get("page")) || 1, 1), pages);
  shown = { page, pages };
  renderControls(view, filters);
  renderRows(found, page, pages);
}

// A filter that no control can show, such as a file or a Reason, gets a button that removes it.
function renderControls(view, filters) {
  for (const control of form.querySelectorAll("[name]")) {
    const value = view.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  const withoutControl = filters.filter(([name, value]) => form.elements[name]?.value !== value);
  byId("chips").replaceChildren(...withoutControl.map(([name, value]) => chipFor(name, value)));
}

function chipFor(name, value) {
  const chip = element("button", "chip", `${name}: ${value} ✕`);
  chip.type = "button";
  chip.setAttribute("aria-label", `Remove the filter ${name}: ${value}`);
  chip.addEventListener("click", () => {
    setFilter(name, "");
    byId("sites").focus({ preventScroll: true });
  });
  return chip;
}

function renderRows(found, page, pages) {
  const first = (page - 1) * PAGE_SIZE;
  const onPage = found.slice(first, first + PAGE_SIZE);
  const rows = onPage.map((site) => element("tr", "", placeCell(site), sourceCell(site), reasonCell(site)));
  byId("rows").replaceChildren(...rows);
  byId("window").scrollTop = 0;
  let status = `${number(found.length)} of ${number(sites.length)}`;
  if (pages > 1) status += `, showing ${number(first + 1)} to ${number(first + onPage.length)}`;
  byId("status").textContent = found.length ? status : "No site matches.";
  byId("page").textContent = `Page ${number(page)} of ${number(pages)}`;
  // Not `disabled`, which would throw the keyboard's focus off the button at the last page.
  byId("previous").setAttribute("aria-disabled", page === 1);
  byId("next").setAttribute("aria-disabled", page === pages);
}

// ---- Changing the view

let isTyping = false;

// Each choice is one step in the browser's history, and so is a whole search, not each of its letters.
function showView(view, { typed = false } = {}) {
  if (String(view) !== String(currentView())) {
    if (typed && isTyping) history.replaceState(null, "", `#${view}`);
    else history.pushState(null, "", `#${view}`);
  }
  isTyping = typed;
  render();
}

function setFilter(name, value) {
  const view = currentView();
  view.delete("page");
  if (value) view.set(name, value);
  else view.delete(name);
  showView(view, { typed: name === "search" });
}

function turnTo(page) {
  if (page < 1 || page > shown.pages) return;
  const view = currentView();
  view.set("page", page);
  showView(view);
  if (byId("window").getBoundingClientRect().top < 0) byId("sites").scrollIntoView();
}

function goToSites() {
  byId("sites").focus({ preventScroll: true });
  byId("sites").scrollIntoView();
}

form.addEventListener("input", (event) => setFilter(event.target.name, event.target.value));
form.addEventListener("submit", (event) => event.preventDefault());
byId("clear").addEventListener("click", () => showView(new URLSearchParams()));
byId("previous").addEventListener("click", () => turnTo(shown.page - 1));
byId("next").addEventListener("click", () => turnTo(shown.page + 1));
byId("skip").addEventListener("click", (event) => {
  event.preventDefault(); // the link's own address would drop the view
  goToSites();
});

// A tile, or a name in a card. With a modifier key a link opens elsewhere, as usual.
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("[data-view]");
  if (!chosen || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  showView(new URLSearchParams(chosen.dataset.view));
  goToSites();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.ctrlKey && !event.metaKey && !event.target.matches("input, select")) {
    event.preventDefault();
    form.elements.search.focus();
    form.elements.search.select();
  }
});

window.addEventListener("hashchange", () => {
  isTyping = false;
  render();
});

render();
if (filtersOf(currentView()).length || shown.page > 1) byId("sites").scrollIntoView();
