// Every page works without this script. It keeps pages up to date, and saves taps.
"use strict";

const page = document.body.dataset;
const RETRY_MS = 1500;
const LONGEST_RETRY_MS = 25_000;
const LONG_WAIT_MS = 20_000;
const GIVE_UP_MS = 65_000;
// Another tab may switch the browser's seat. This page stays with the one that it was drawn for.
const headers = { "x-acting-as": page.seat };

async function load(url, signal) {
  const response = await fetch(url, { signal, headers });
  if (response.status > 500 || response.status === 429) throw new Error(response.statusText);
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

async function redraw(signal) {
  if (!document.querySelector("[data-live]")) return;
  // A page with nothing live of its own may be slow to draw, and any other has what waits on you.
  const hasOwn = document.querySelector("[data-live]:not(#for-you)");
  const fresh = await load(hasOwn ? location.href : `${page.base}/items`, signal);
  for (const region of document.querySelectorAll("[data-live]")) {
    const twin = fresh.getElementById(region.id);
    if (twin) swap(region, twin);
  }
  return fresh.body.dataset.version;
}

const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));

// The page follows the campaign, and keeps whatever someone has typed.
// The server holds each question until the campaign changes, or for most of a minute.
async function follow(stopped) {
  const offline = document.getElementById("offline");
  let failures = 0;
  while (!stopped.aborted) {
    const asked = Date.now();
    // A connection can die without a word, as when a phone changes network.
    const attempt = new AbortController();
    const giveUp = () => attempt.abort();
    const timer = setTimeout(giveUp, GIVE_UP_MS);
    stopped.addEventListener("abort", giveUp);
    try {
      // A page that is out of touch wants an answer at once, so that it can stop saying so.
      const query = offline.hidden ? `?after=${page.version}` : "";
      const response = await fetch(`${page.base}/version${query}`, { headers, signal: attempt.signal });
      if ([401, 403, 404].includes(response.status)) return location.assign(location.pathname);
      // A proxy answers for a server that has stopped, with an error of its own.
      if (!response.ok) throw new Error(response.statusText);
      const version = await response.text();
      if (!/^\d+$/.test(version)) throw new Error("Something other than the server answered.");
      if (version !== page.version) {
        page.version = (await redraw(attempt.signal)) ?? version;
        document.querySelectorAll("[data-plan]").forEach((form) => replan(form));
      }
      offline.hidden = true;
      failures = 0;
    } catch {
      // A proxy that tires of a long wait is no sign of trouble, so the page just asks again.
      if (stopped.aborted || (offline.hidden && Date.now() - asked > LONG_WAIT_MS)) continue;
      offline.hidden = false;
      // The pauses grow, and differ between pages, so that a server is not swamped as it comes back.
      await pause(Math.min(RETRY_MS * 1.5 ** failures++, LONGEST_RETRY_MS) * (1 + Math.random() / 4));
    } finally {
      clearTimeout(timer);
      stopped.removeEventListener("abort", giveUp);
    }
  }
}

// A hidden page asks nothing, since a browser has only six connections to a server for all of its tabs.
let following;
function followWhileVisible() {
  following?.abort();
  if (!document.hidden) follow((following = new AbortController()).signal);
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
      return replan(form, RETRY_MS);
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
if (page.version) {
  document.addEventListener("visibilitychange", followWhileVisible);
  addEventListener("online", followWhileVisible);
  followWhileVisible();
}
