// Reloads a page when someone asks to join, or when the GM answers.
"use strict";

async function awaitAnswer({ changes, mark }) {
  const rest = (ms) => new Promise((resume) => setTimeout(resume, ms));
  const headers = { "x-acting-as": document.body.dataset.seat };
  for (;;) {
    // A hidden page asks nothing, and no one's typing is thrown away.
    while (document.hidden || document.querySelector("[data-edited]")) await rest(500);
    const response = await fetch(`${changes}?after=${mark}`, { headers }).catch(() => null);
    const isRevoked = [401, 403].includes(response?.status);
    if (!response?.ok && !isRevoked) await rest(30_000);
    else if (isRevoked || (await response.text()) !== mark) {
      if (!document.querySelector("[data-edited]")) return location.assign(location.pathname);
    }
  }
}

awaitAnswer(document.querySelector("[data-changes]").dataset);
