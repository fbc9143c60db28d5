// Every page works without this script. It keeps pages up to date, and saves taps.
"use strict";

const page = document.body.dataset;
const POLL_MS = 1500;

async function load(url, signal) {
  const response = await fetch(url, { signal });
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

// Replace a region with its fresh twin, keeping folds open and the caret where it was.
function swap(region, fresh) {
  const label = (fold) => fold.id || fold.firstElementChild.firstElementChild?.textContent;
  const open = new Set([...region.querySelectorAll("details[open]")].map(label));
  for (const fold of fresh.querySelectorAll("details")) fold.open ||= open.has(label(fold));
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const twin = focused?.id ? fresh.querySelector(`#${CSS.escape(focused.id)}`) : null;
  if (twin && focused.matches("input:not([type])")) return swapAround(focused, twin, region);
  region.replaceWith(fresh);
  twin?.focus({ preventScroll: true });
}

// Moving a field that is being typed in would close a phone's keyboard, so all around it is replaced instead.
function swapAround(kept, twin, region) {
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

// The page follows the campaign, except where someone is part-way through a form.
async function follow() {
  try {
    const response = await fetch(`${page.base}/version`);
    if (response.status === 401) return location.assign(location.pathname);
    const version = await response.text();
    if (response.ok && version !== page.version && document.querySelector("[data-live]")) {
      const fresh = await load(location.href);
      for (const region of document.querySelectorAll("[data-live]")) {
        const twin = fresh.getElementById(region.id);
        if (!twin) continue;
        const busy = region.querySelector("[data-typing]");
        if (!busy || twin.dataset.live !== region.dataset.live) swap(region, twin);
      }
      page.version = version;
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
let planning;
function replan(form) {
  planning?.abort();
  const { signal } = (planning = new AbortController());
  form.setAttribute("aria-busy", "true");
  setTimeout(async () => {
    if (signal.aborted) return;
    const fields = [...new FormData(form)].filter(([name]) => !["request_id", "verb", "form", "then"].includes(name));
    const url = `${form.getAttribute("action")}?${new URLSearchParams(fields)}`;
    try {
      const fresh = await load(url, signal);
      if (signal.aborted) return;
      for (const region of form.querySelectorAll("[data-swap]")) swap(region, fresh.getElementById(region.id));
      history.replaceState(null, "", url);
    } catch {
      if (signal.aborted) return;
    }
    form.removeAttribute("aria-busy");
  }, 250);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (form?.hasAttribute("data-plan")) replan(form);
  else form?.setAttribute("data-typing", "");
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
if (address.searchParams.has("done")) {
  address.searchParams.delete("done");
  history.replaceState(null, "", address);
}
if (document.querySelector("[role=alert]")) {
  const error = document.querySelector(".error");
  error?.closest("form")?.setAttribute("data-typing", "");
  error?.scrollIntoView({ block: "center" });
  document.querySelector("[aria-invalid]")?.focus({ preventScroll: true });
}
if (page.version) setTimeout(follow, POLL_MS);
