// Comforts only: every page works without this file.
"use strict";

// A long solve: show its progress in place, and its answer when it ends.
const working = document.querySelector("[data-progress]");
let cancelled = false;
working?.addEventListener("submit", () => (cancelled = true));
async function watch() {
  try {
    const reply = await fetch(working.dataset.progress);
    const step = reply.ok ? await reply.json() : { ended: true };
    if (cancelled) return;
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

// A long solve's page takes its own address back, so that reloading it asks afresh.
const address = document.querySelector("[data-address]");
if (address && location.pathname.startsWith("/working/")) history.replaceState(null, "", address.href + location.hash);

// A tick that changes the answer sends its form.
for (const input of document.querySelectorAll("[data-sends]")) {
  input.addEventListener("change", () => input.form.requestSubmit());
}

// Typing in a search box narrows the rows that are on the page. Enter asks the server, which has them all.
document.querySelector("[data-filter]")?.addEventListener("input", ({ target }) => {
  if (!target.value && target.defaultValue) return target.form.requestSubmit();
  const wanted = target.value.trim().toLowerCase();
  let anything = false;
  for (const group of document.querySelectorAll("[data-group]")) {
    let found = !wanted || Boolean(group.querySelector("[data-rest]"));
    for (const name of group.querySelectorAll("[data-name]")) {
      const matches = name.textContent.toLowerCase().includes(wanted);
      name.closest("li").hidden = !matches;
      found ||= matches;
    }
    group.hidden = !found;
    if (wanted && group.matches("details")) group.open = true;
    anything ||= found;
  }
  const nothing = document.querySelector("[data-nothing]");
  if (nothing) nothing.hidden = anything;
});

// Filling in the last goal brings another row.
const rows = document.querySelector("[data-rows]");
rows?.addEventListener("input", () => {
  const last = rows.lastElementChild;
  if (!last.querySelector("input").value) return;
  const row = last.cloneNode(true);
  row.querySelector(".error")?.remove();
  for (const input of row.querySelectorAll("input")) {
    for (const name of ["id", "aria-invalid", "aria-describedby", "autofocus"]) input.removeAttribute(name);
    input.ariaLabel = input.ariaLabel.replace(/\d+$/, rows.children.length + 1);
    input.value = input.name === "count" ? "1" : "";
  }
  rows.append(row);
});

// After a small change the page stays where it was under the thumb, unless there is a refusal to read.
document.addEventListener("click", ({ target }) => {
  const anchor = target.closest("[data-stay]")?.closest("[id]");
  const button = target.closest("a, button");
  if (!anchor || !button) return;
  const { top } = anchor.getBoundingClientRect();
  sessionStorage.stay = JSON.stringify({ id: anchor.id, top, label: button.ariaLabel, path: location.pathname });
});
const stay = JSON.parse(sessionStorage.stay ?? "null");
delete sessionStorage.stay;
const anchor = stay?.path === location.pathname && document.getElementById(stay.id);
if (anchor && !document.querySelector(".notice:is(.bad, .warn)")) {
  scrollBy(0, anchor.getBoundingClientRect().top - stay.top);
  [...anchor.querySelectorAll("button")].find((each) => stay.label && each.ariaLabel === stay.label)?.focus({ preventScroll: true });
}
