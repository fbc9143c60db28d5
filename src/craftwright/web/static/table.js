// Every page works without this script. It keeps pages up to date, and saves taps.
"use strict";

const page = document.body.dataset;
const POLL_MS = 1500;
// Another tab may switch the browser's seat. This page stays with the one that it was drawn for.
const headers = { "x-acting-as": page.seat };

async function load(url, signal) {
  const response = await fetch(url, { signal, headers });
  if (response.status > 500) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Copy what was edited into the fresh forms. Every other field takes the campaign's news.
function carry(region, fresh) {
  const twinOf = (form) => fresh.querySelector(`form#${CSS.escape(form.getAttribute("id"))}`);
  for (const form of region.querySelectorAll("form[data-refused]")) twinOf(form)?.replaceWith(form.cloneNode(true));
  for (const field of region.querySelectorAll("form [data-edited]")) {
    const ticks = field.matches("[type=checkbox], [type=radio]");
    const twins = [...(twinOf(field.form)?.elements ?? [])];
    const twin = twins.find((t) => t.name === field.name && t.type === field.type && (!ticks || t.value === field.value));
    if (!twin) continue;
    const held = ticks ? "checked" : field.files ? "files" : "value";
    twin[held] = field[held];
    twin.toggleAttribute("data-edited", true);
  }
}

// Replace a region with its fresh twin, keeping folds open and the caret where it was.
function swap(region, fresh) {
  // What was typed for one question is no answer to the next.
  const same = region.dataset.live === fresh.dataset.live;
  if (same) carry(region, fresh);
  const label = (fold) => fold.id || fold.firstElementChild.firstElementChild?.textContent;
  const open = new Set([...region.querySelectorAll("details[open]")].map(label));
  for (const fold of fresh.querySelectorAll("details")) fold.open ||= open.has(label(fold));
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const twin = focused?.id ? fresh.querySelector(`#${CSS.escape(focused.id)}`) : null;
  if (same && twin && focused.matches("input:not([type]), textarea")) return swapAround(focused, twin, region);
  region.replaceWith(fresh);
  twin?.focus({ preventScroll: true });
}

// Moving a field that is being typed in would close a phone's keyboard, so all around it is replaced instead.
function swapAround(kept, twin, region) {
  if (region.hasAttribute("data-live") && kept.value !== twin.value) kept.value = twin.value;
  for (const name of ["aria-invalid", "aria-describedby"]) {
    if (twin.hasAttribute(name)) kept.setAttribute(name, twin.getAttribute(name));
    else kept.removeAttribute(name);
  }
  for (; kept !== region; kept = kept.parentNode) {
    const parent = twin.parentNode;
    const siblings = [...parent.childNodes];
    const at = siblings.indexOf(twin);
    for (const node of [...kept.parentNode.childNodes]) if (node !== kept) node.remove();
    kept.before(...siblings.slice(0, at));
    kept.after(...siblings.slice(at + 1));
    twin = parent;
  }
}

// The page follows the campaign, and keeps whatever someone has typed.
async function follow() {
  try {
    const response = await fetch(`${page.base}/version`, { headers });
    if ([401, 403].includes(response.status)) return location.assign(location.pathname);
    // A proxy answers for a server that has stopped, with an error of its own.
    if (!response.ok) throw new Error(response.statusText);
    const version = await response.text();
    if (version !== page.version && document.querySelector("[data-live]")) {
      // A page with nothing live of its own may be slow to draw, and any other has what waits on you.
      const hasOwn = document.querySelector("[data-live]:not(#for-you)");
      const fresh = await load(hasOwn ? location.href : `${page.base}/items`);
      for (const region of document.querySelectorAll("[data-live]")) {
        const twin = fresh.getElementById(region.id);
        if (twin) swap(region, twin);
      }
    }
    if (version !== page.version) {
      page.version = version;
      document.querySelectorAll("[data-plan]").forEach((form) => replan(form));
    }
    document.getElementById("offline").hidden = true;
  } catch {
    document.getElementById("offline").hidden = false;
  }
  setTimeout(function again() {
    if (document.hidden) setTimeout(again, POLL_MS);
    else follow();
  }, POLL_MS);
}

// The planner asks for new odds whenever a field changes.
const SENT_ONLY_TO_START = ["request_id", "acting_as", "previewed", "go_back", "verb", "form", "then"];
let planning;
function replan(form, wait = 250) {
  planning?.abort();
  const { signal } = (planning = new AbortController());
  form.setAttribute("aria-busy", "true");
  setTimeout(async () => {
    if (signal.aborted) return;
    const fields = [...new FormData(form)].filter(([name]) => !SENT_ONLY_TO_START.includes(name));
    const url = `${form.getAttribute("action")}?${new URLSearchParams(fields)}`;
    try {
      const fresh = await load(url, signal);
      if (signal.aborted) return;
      for (const region of document.querySelectorAll("[data-swap]")) swap(region, fresh.getElementById(region.id));
      history.replaceState(null, "", url);
    } catch {
      if (signal.aborted) return;
      // The odds on the screen are for other figures, so they go, and Start with them.
      document.getElementById("odds").innerHTML =
        '<h2>The odds</h2><div class="answer"><p role="status">Out of touch with the table, so there are no odds. Trying again…</p></div>';
      return replan(form, POLL_MS);
    }
    form.removeAttribute("aria-busy");
  }, wait);
}

document.addEventListener("input", ({ target }) => {
  if (target.form?.hasAttribute("data-plan")) replan(target.form);
  else target.toggleAttribute("data-edited", true);
});

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if (event.target.dataset.slow) showProgress(event.target);
});

// A search that takes a while says so, and can be given up.
function showProgress(form) {
  const line = Object.assign(document.createElement("p"), { className: "hint wide", role: "status" });
  const stop = Object.assign(document.createElement("button"), { className: "link", type: "button", textContent: "Stop" });
  const began = Date.now();
  const timer = setInterval(() => {
    line.replaceChildren(`${form.dataset.slow}: ${Math.round((Date.now() - began) / 1000)} s. `, stop);
    form.append(line);
  }, 1000);
  const end = () => (clearInterval(timer), line.remove());
  stop.addEventListener("click", () => (window.stop(), end()));
  for (const name of ["pagehide", "hashchange"]) addEventListener(name, end, { once: true });
  if (new URLSearchParams(new FormData(form)).toString() === location.search.slice(1)) location.reload();
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset?.copy) return;
  document.getElementById(target.dataset.copy).select();
  // The newer clipboard API is withheld from plain HTTP pages, which is what phones get.
  if (document.execCommand("copy")) target.textContent = "Copied";
});

const address = new URL(location.href);
if (address.searchParams.has("news")) {
  address.searchParams.delete("news");
  history.replaceState(null, "", address);
}
if (document.querySelector("[role=alert]")) {
  const error = document.querySelector(".error");
  error?.closest("form")?.setAttribute("data-refused", "");
  error?.scrollIntoView({ block: "center" });
  document.querySelector("[aria-invalid]")?.focus({ preventScroll: true });
}
if (page.version) setTimeout(follow, POLL_MS);
