// A tap does one thing, once. Like every script here it adds comforts only: the page works without it.

const DOUBLE_TAP_MS = 500;
const SETTLED_MS = 700;
const TOAST_MS = 5000;
const LONGEST_PRESS_MS = 5000; // A menu may swallow the end of the press that opened it.

// The second half of a double tap lands on a shield, even if another page has come under the finger.
function shield({ x, y, at }) {
  const left = at + DOUBLE_TAP_MS - Date.now();
  if (left <= 0) return;
  const cover = Object.assign(document.createElement("div"), { className: "shield" });
  Object.assign(cover.style, { left: `${x}px`, top: `${y}px` });
  document.body.append(cover);
  setTimeout(() => cover.remove(), left);
}
if (sessionStorage.tap) shield(JSON.parse(sessionStorage.tap));

let pressed = false;
let lastTouched = 0;
let stepsUnderWay = 0;
for (const kind of ["pointerdown", "pointerup", "pointercancel"]) {
  addEventListener(kind, () => {
    pressed = kind === "pointerdown";
    lastTouched = Date.now();
  });
}

/** Whether something that moved now could move under a finger. */
export const isBusy = () => stepsUnderWay > 0 || Date.now() - lastTouched < (pressed ? LONGEST_PRESS_MS : SETTLED_MS);

document.addEventListener("click", (event) => {
  const control = event.target.closest("a[href], button:not([type=button], [type=reset])");
  if (!control || control.closest("[data-steps]")) return;
  if (control.ariaDisabled) return event.preventDefault();
  if (stepsUnderWay) {
    // Leaving now would lose the steps that are still to be sent.
    event.preventDefault();
    return void steps.then(() => control.click());
  }
  lastTouched = Date.now();
  rememberPlace(control);
  if (!event.detail) return; // The keyboard pressed it.
  const tap = { x: event.clientX, y: event.clientY, at: Date.now() };
  sessionStorage.tap = JSON.stringify(tap);
  shield(tap);
});

// After a small change the page stays where it was under the thumb, unless there is a refusal to read.
function rememberPlace(control) {
  const anchor = control.closest("[data-stay]")?.closest("[id]");
  if (!anchor) return;
  const { top } = anchor.getBoundingClientRect();
  sessionStorage.stay = JSON.stringify({ id: anchor.id, top, path: location.pathname });
}
const stay = JSON.parse(sessionStorage.stay ?? "null");
delete sessionStorage.stay;
const anchor = stay?.path === location.pathname && document.getElementById(stay.id);
if (anchor && !document.querySelector(".notice:is(.bad, .warn)")) scrollBy(0, anchor.getBoundingClientRect().top - stay.top);

// Every tap on a stepper counts. It shows at once, and the taps reach the server in their order.
let steps = Promise.resolve();
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-steps]")) return;
  event.preventDefault();
  const by = Number(event.submitter.value);
  if (countOf(form) + by < 0) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  showCount(form, countOf(form) + by);
  stepsUnderWay += 1;
  steps = steps.then(async () => {
    const refusal = await fetch(form.action, { method: "POST", body, headers: { "Craftwise-Refresh": "1" }, keepalive: true })
      .then((reply) => (reply.ok ? "" : reply.status === 409 ? reply.text() : "That was refused. Reload the page."))
      .catch(() => "Craftwise is not answering, so that tap may not have counted.");
    if (refusal) {
      showCount(form, Math.max(0, countOf(form) - by));
      const notice = toast(refusal);
      setTimeout(() => notice.remove(), TOAST_MS);
    }
    stepsUnderWay -= 1;
  });
});

export const countOf = (stepper) => Number(stepper.querySelector("output").textContent.replaceAll(",", ""));

export function showCount(stepper, count) {
  stepper.querySelector("output").textContent = count.toLocaleString("en");
}

/** A message that moves nothing. */
export function toast(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice bad toast", role: "alert", textContent: text });
  return document.body.appendChild(notice);
}

// A tick that changes the answer sends its form. A row that is tapped before the answer comes takes it along.
document.addEventListener("change", ({ target: tick }) => {
  if (!tick.matches("[data-sends]")) return;
  for (const link of document.querySelectorAll(".formulas a")) {
    const query = new URLSearchParams(link.search);
    if (tick.checked) query.set(tick.name, tick.value);
    else query.delete(tick.name);
    link.search = query;
  }
  tick.form.requestSubmit();
});
