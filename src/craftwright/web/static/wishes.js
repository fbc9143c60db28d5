// The wish list works without this script. It shows the catalogue's matches as someone types.
"use strict";

const wishSearch = document.getElementById("wish-search");
let wishRequest;

wishSearch.addEventListener("input", async () => {
  if (!wishSearch.dataset.matches) return;
  wishRequest?.abort();
  const { signal } = (wishRequest = new AbortController());
  const url = `${wishSearch.dataset.matches}?${new URLSearchParams({ q: wishSearch.value })}`;
  // If the server is away, the page's ribbon says so.
  const fresh = (await load(url, signal).catch(() => null))?.getElementById("wish-matches");
  if (fresh && !signal.aborted) document.getElementById("wish-matches").replaceChildren(...fresh.childNodes);
});

// Adding or removing a row is no search for a plan, so it shows no progress line.
wishSearch.form.addEventListener("submit", (event) => {
  if (event.submitter?.name) event.stopPropagation();
});
