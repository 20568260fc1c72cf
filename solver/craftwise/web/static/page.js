// Long solves, search boxes and rows of goals.

import { fetchPage, show } from "./live.js";

// A long solve: show its progress in place, and its answer when it ends.
const working = document.querySelector("[data-progress]");
let cancelled = false;
// Cancelling leads back to the form that asked, with all that was typed in it.
working?.addEventListener("submit", async (event) => {
  cancelled = true;
  if (!document.referrer || history.length < 2) return;
  event.preventDefault();
  await fetch(working.action, { method: "POST", redirect: "manual" });
  history.back();
});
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

// Typing in a search box narrows the rows that are on the page. Enter asks the server, which has them all.
const plain = (text) => text.normalize("NFKC").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/\s+/g, " ").trim().toLowerCase();

function narrow() {
  const box = document.querySelector("[data-filter]");
  if (!box) return;
  const wanted = plain(box.value);
  let anything = false;
  for (const group of document.querySelectorAll("[data-group]")) {
    const rows = [...group.querySelectorAll("[data-name]")].map((name) => {
      const row = name.closest("li");
      row.hidden = !plain(name.textContent).includes(wanted);
      return row;
    });
    const found = rows.filter((row) => !row.hidden);
    group.hidden = Boolean(wanted) && !found.length;
    if (wanted && group.matches("details")) group.open = true;
    anything ||= !group.hidden;
    for (const figure of document.querySelectorAll(`[data-count="${group.dataset.group}"]`)) {
      figure.dataset.all ??= figure.textContent;
      figure.textContent = wanted === plain(box.defaultValue) ? figure.dataset.all : countText(found, figure.dataset.noun);
      figure.closest("a")?.toggleAttribute("hidden", group.hidden);
    }
  }
  document.querySelector("[data-nothing]")?.toggleAttribute("hidden", anything);
}

function countText(rows, noun) {
  const count = rows.reduce((sum, row) => sum + Number(row.dataset.pieces ?? 1), 0);
  return count.toLocaleString("en") + (noun ? ` ${noun}${count === 1 ? "" : "s"}` : "");
}

// Rows that the page lacks, from an earlier search or a long list, are fetched as the player types.
let asking;
document.addEventListener("input", ({ target: box }) => {
  if (!box.matches("[data-filter]")) return;
  narrow();
  clearTimeout(asking);
  if (plain(box.value).includes(plain(box.defaultValue)) && !document.querySelector("[data-rest]")) return;
  asking = setTimeout(async () => {
    const typed = box.value;
    const address = `${box.form.getAttribute("action")}?${new URLSearchParams(new FormData(box.form))}`;
    const fresh = await fetchPage(address);
    if (box.value !== typed) return;
    box.defaultValue = typed;
    history.replaceState(null, "", address);
    show(fresh, { isSearch: true });
  }, 150);
});
document.addEventListener("refreshed", narrow);

// Filling in the last goal brings another row.
document.addEventListener("input", ({ target }) => {
  const rows = target.closest("[data-rows]");
  const last = rows?.lastElementChild;
  if (!last?.querySelector("input").value) return;
  const row = last.cloneNode(true);
  for (const message of row.querySelectorAll("p")) message.remove();
  for (const input of row.querySelectorAll("input")) {
    for (const name of ["id", "aria-invalid", "aria-describedby", "autofocus"]) input.removeAttribute(name);
    input.ariaLabel = input.ariaLabel.replace(/\d+$/, rows.children.length + 1);
    input.value = input.defaultValue = input.name === "count" ? "1" : "";
  }
  rows.append(row);
});
