// Comforts for the dice games: every page works without this file.

// A plan says so once its form has changed, and a chosen file opens at once.
document.addEventListener("input", ({ target }) => {
  if (target.form?.id !== "project") return;
  if (target.type === "file") return target.form.requestSubmit(target.form.querySelector("button[value=open]"));
  const stale = document.querySelector("[data-stale]");
  if (stale && !["title", "from_bags"].includes(target.name)) stale.hidden = false;
});

// Tapping dice in, with a count of how many the roll still needs.
const facesIn = (input) => input.value.split(/[\s,;]+/).filter(Boolean);

function countDice() {
  const keypad = document.querySelector(".keypad");
  if (!keypad) return;
  const { faces, extra, successes, botch } = keypad.closest("form").elements;
  const adding = keypad.dataset.adding.trim().split(" ");
  const added = facesIn(faces).filter((face) => adding.includes(face === "0" ? "10" : face)).length;
  const pool = Math.max(1, Number(keypad.dataset.dice) + (Number(extra?.value.replace("−", "-")) || 0));
  keypad.querySelector("output").textContent = `${facesIn(faces).length} of ${pool + added} dice`;
  const given = Boolean(facesIn(faces).length || successes.value.trim() || botch?.checked);
  document.querySelector("[data-mine]").classList.toggle("primary", given);
  document.querySelector("[data-theirs]").hidden = given;
  keypad.hidden = false;
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".keypad button")) return;
  const input = target.form.elements.faces;
  input.value = (target.value ? [...facesIn(input), target.value] : facesIn(input).slice(0, -1)).join(" ");
  input.dispatchEvent(new Event("input", { bubbles: true }));
});
document.addEventListener("input", countDice);
document.addEventListener("refreshed", countDice);
countDice();
