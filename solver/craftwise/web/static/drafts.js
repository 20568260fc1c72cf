// Nothing typed is lost: what a form holds is put back after Undo, a link or a reload, and after Back even if it was sent.

const isTick = (input) => input.type === "checkbox" || input.type === "radio";
const valueOf = (input) => (isTick(input) ? input.checked : input.value);

function defaultOf(input) {
  if (!input.options) return isTick(input) ? input.defaultChecked : input.defaultValue;
  return ([...input.options].find((option) => option.defaultSelected) ?? input.options[0])?.value ?? "";
}

// A tick that sends its form is part of the page's address, and so is no draft.
const inputsOf = (form) => [...form.querySelectorAll("input:not([type=hidden], [type=file], [data-sends]), select, textarea")];

export const isEdited = (form) =>
  inputsOf(form).some((input) => valueOf(input) !== defaultOf(input)) ||
  [...form.querySelectorAll("[type=file]")].some((input) => input.files.length);

/** Each input of the page, by a name that it will have again when the page is drawn afresh. */
function* namedInputs() {
  const seen = {};
  for (const form of document.forms) {
    for (const input of inputsOf(form)) {
      const name = [form.getAttribute("action"), input.name, isTick(input) ? input.value : ""].join(" ");
      seen[name] = (seen[name] ?? 0) + 1;
      yield [`${name} ${seen[name]}`, input];
    }
  }
}

const key = () => `draft ${document.getElementById("bar")?.dataset.address ?? location.pathname + location.search}`;
let sent = null;
document.addEventListener("submit", ({ target }) => (sent = target));
document.addEventListener("input", () => (sent = null));

export function saveDraft() {
  const draft = {};
  for (const [name, input] of namedInputs()) {
    // A search has done its work as it is typed.
    const isSent = input.form === sent || input.type === "search";
    if (valueOf(input) !== defaultOf(input)) draft[name] = { value: valueOf(input), over: defaultOf(input), sent: isSent };
  }
  if (Object.keys(draft).length) sessionStorage.setItem(key(), JSON.stringify(draft));
  else sessionStorage.removeItem(key());
}

export function restoreDraft(evenIfSent) {
  const draft = JSON.parse(sessionStorage.getItem(key()) ?? "{}");
  // An input may bring more inputs, as the last goal brings another row, so this goes on until none is left.
  for (let restored = true; restored; ) {
    restored = false;
    for (const [name, input] of [...namedInputs()]) {
      const typed = draft[name];
      delete draft[name];
      if (!typed || (typed.sent && !evenIfSent) || typed.over !== defaultOf(input) || typed.value === valueOf(input)) continue;
      input[isTick(input) ? "checked" : "value"] = typed.value;
      for (let fold = input.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
      input.dispatchEvent(new Event("input", { bubbles: true }));
      restored = true;
    }
  }
}

addEventListener("pagehide", saveDraft);
// By then the other scripts are listening.
addEventListener("DOMContentLoaded", () => restoreDraft(performance.getEntriesByType("navigation")[0]?.type === "back_forward"));
