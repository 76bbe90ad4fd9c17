// Comforts for the HTML report and the web pages. Every page can be read without them.
"use strict";

const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A browser may deny storage, above all to a page that it opened from a file.
function remembered(key, value) {
  try {
    if (value !== undefined) localStorage.setItem(key, value);
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  remembered("tripod-theme", root.dataset.theme);
}

// Opens what the address points to, and whatever is folded around it.
function reveal() {
  const target = document.getElementById(location.hash.slice(1));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) {
    fold.open = true;
  }
  target?.scrollIntoView();
}

function moveFocus(by) {
  const stops = all("main :is(summary, .names a, .code .goto a), main tr").
    map((item) => (item.matches("tr") ? item.querySelector("a") : item)).
    filter((item) => item?.checkVisibility());
  const here = stops.indexOf(document.activeElement);
  stops[here < 0 ? 0 : here + by]?.focus();
}

function toggleFolds() {
  const folds = all("main details");
  const open = folds.some((fold) => !fold.open);
  for (const fold of folds) fold.open = open;
}

const keys = new Map([
  ["/", () => all("input[type=search]").pop()?.focus()],
  ["j", () => moveFocus(1)],
  ["k", () => moveFocus(-1)],
  ["e", toggleFolds],
  ["t", switchTheme],
]);

// A page with a [data-live] part fetches itself again, and swaps that part if it has changed.
async function refresh() {
  const live = document.querySelector("[data-live]");
  if (!live) return;
  const inUse = !document.getSelection().isCollapsed || live.querySelector("details[open]");
  if (!document.hidden && !inUse) {
    let fresh = null;
    try {
      const reply = await fetch(location.href);
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      fresh = reply.ok ? page.querySelector("main") : null;
    } catch {
      // The notice says so, and the next round tries again.
    }
    document.getElementById("stale").hidden = fresh !== null;
    const part = fresh?.querySelector("[data-live]");
    if (fresh && !part) location.reload();
    if (part && !part.isEqualNode(live)) {
      const focused = live.contains(document.activeElement) && document.activeElement.href;
      live.replaceWith(part);
      all("a", part).find((link) => link.href === focused)?.focus({ preventScroll: true });
    }
  }
  setTimeout(refresh, Number(live.dataset.live) * 1000);
}

const theme = remembered("tripod-theme");
if (theme) root.dataset.theme = theme;

addEventListener("hashchange", reveal);
addEventListener("beforeprint", () => all(".finding").forEach((fold) => (fold.open = true)));
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
  } else if (keys.has(event.key)) {
    event.preventDefault();
    keys.get(event.key)();
  }
});
addEventListener("DOMContentLoaded", () => {
  const button = document.getElementById("theme");
  button.hidden = false;
  button.addEventListener("click", switchTheme);
  reveal();
  setTimeout(refresh, 1000);
});
