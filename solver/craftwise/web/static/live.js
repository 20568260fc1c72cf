// Others' actions appear by themselves: see live.py. Afterwards the document gets the event "refreshed".

import { isEdited, restoreDraft, saveDraft } from "./drafts.js";
import { countOf, isBusy, showCount, toast } from "./taps.js";

const PULSE_MS = 500;
const MISSES_TO_TELL = 4;
const TIME_TO_NOTICE_MS = 600;
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const bar = () => document.getElementById("bar");
/** Which campaign, and whether as the GM sees it: all of a stamp but its place in the journal. */
const viewOf = (stamp) => stamp.replace(/\d+$/, "");

async function keepTrue() {
  // A page that answers a form stays as it was made, but for its bar.
  const isKept = /^\/(kept|working)\//.test(bar().dataset.address);
  let shown = (isKept ? bar() : document.getElementById("made")).dataset.stamp;
  let missed = 0;
  let warning;
  for (;;) {
    await pause(PULSE_MS);
    if (document.hidden) continue;
    try {
      const pulse = await fetch("/pulse");
      if (pulse.status === 403) return location.reload(); // Craftwise was started again, with a new link.
      if (!pulse.ok) throw new Error(pulse.statusText);
      const stamp = await pulse.text();
      missed = 0;
      warning?.remove();
      if (stamp === shown || isBusy()) continue;
      if (viewOf(stamp) !== viewOf(shown)) return location.reload();
      const address = bar().dataset.address;
      const fresh = await fetchPage(address);
      if (isBusy() || address !== bar().dataset.address) continue;
      show(fresh, { barAlone: isKept });
      shown = stamp;
    } catch {
      // The server is away, or the phone is off the network.
      missed += 1;
      if (missed === MISSES_TO_TELL) warning = toast("Craftwise is not answering, so this page may be out of date.");
    }
  }
}

export async function fetchPage(address) {
  const reply = await fetch(address, { headers: { "Craftwise-Refresh": "1" }, redirect: "manual" });
  return new DOMParser().parseFromString(await reply.text(), "text/html");
}

export function show(fresh, { barAlone = false, isSearch = false }) {
  const meanings = new Map([...document.forms].map((form) => [form, meaningOf(form)]));
  const anchor = document.activeElement.closest("#content *");
  const top = anchor?.getBoundingClientRect().top;
  saveDraft();
  for (const id of barAlone ? ["bar"] : ["bar", "who", "content"]) {
    if (fresh.getElementById(id)) patch(document.getElementById(id), fresh.getElementById(id), !isSearch);
  }
  if (fresh.getElementById("content") && !fresh.getElementById("sample")) document.getElementById("sample")?.remove();
  restoreDraft(true);
  document.dispatchEvent(new Event("refreshed"));
  if (anchor?.isConnected && top > 0 && top < innerHeight) scrollBy(0, anchor.getBoundingClientRect().top - top);
  for (const form of document.querySelectorAll("form[method=post]:not([data-steps])")) {
    if (meanings.get(form) !== meaningOf(form)) holdBack(form);
  }
}

// Every form's token, and its place in the journal, are new each time.
const meaningOf = (form) =>
  [...form.querySelectorAll("[type=hidden]:not([name=once])")]
    .map(({ name, value }) => (name === "seen" ? value.replace(/\d+/, "") : value))
    .join("\n");

/** A button that has just come to mean something else waits until that can have been seen. */
async function holdBack(form) {
  const buttons = form.querySelectorAll("button");
  for (const button of buttons) button.ariaDisabled = "true";
  await pause(TIME_TO_NOTICE_MS);
  for (const button of buttons) button.ariaDisabled = null;
}

const kindOf = (node) => (node.nodeType === Node.ELEMENT_NODE ? `${node.tagName} ${node.getAttribute("id")} ${node.getAttribute("action")}` : node.nodeName);

/** Make `node` like `fresh`, keeping every element that can be kept, with its focus, folds and what is typed. */
function patch(node, fresh, rowsLinger) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) return void (node.nodeValue = fresh.nodeValue);
  if (node.tagName === "FORM" && isEdited(node)) return;
  for (const name of node.getAttributeNames()) if (name !== "open" && !fresh.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (name !== "open" && node.getAttribute(name) !== value) node.setAttribute(name, value);

  const spare = new Map();
  for (const child of [...node.childNodes].reverse()) spare.get(kindOf(child))?.push(child) ?? spare.set(kindOf(child), [child]);
  const pairs = [...fresh.childNodes].map((child) => [spare.get(kindOf(child))?.pop(), child]);
  const lingering = new Set();
  for (const gone of [...spare.values()].flat()) {
    // A row that is counted down to nothing stays, so that the next does not slide under the thumb.
    // Another may be missing only because the list is cut short.
    const stepper = rowsLinger && gone.tagName === "LI" && gone.querySelector("[data-steps]");
    if (stepper && !(countOf(stepper) && document.querySelector("[data-rest]"))) {
      showCount(stepper, 0);
      gone.dataset.pieces = 0;
      lingering.add(gone);
    } else gone.remove();
  }
  let next = node.firstChild;
  for (const [old, child] of pairs) {
    while (lingering.has(next)) next = next.nextSibling;
    if (old) patch(old, child, rowsLinger);
    if (old === next) next = next.nextSibling;
    else node.insertBefore(old ?? child, next);
  }
}

if (bar()) {
  // A long solve's page takes its own address back, so that reloading it asks afresh.
  if (location.pathname.startsWith("/working/")) history.replaceState(null, "", bar().dataset.address + location.hash);
  keepTrue();
}
