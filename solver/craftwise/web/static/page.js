// Comforts only: every page works without this file.
"use strict";

// A long solve: show its progress in place, and its answer when it ends.
const working = document.querySelector("[data-progress]");
async function watch() {
  try {
    const reply = await fetch(working.dataset.progress);
    const step = reply.ok ? await reply.json() : { ended: true };
    if (step.ended) return location.reload();
    const bar = working.querySelector("progress");
    if (step.total) Object.assign(bar, { max: step.total, value: step.done });
    else bar.removeAttribute("value");
    working.querySelector("[role=status]").textContent = `${step.label || "Working"} · ${Math.round(step.seconds)} s`;
  } catch {
    working.querySelector("[role=status]").textContent = "Craftwise is not answering. Trying again…";
  }
  setTimeout(watch, 250);
}
if (working) watch();
