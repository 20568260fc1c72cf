// Comforts for the dice games: every page works without this file.

// A plan says so once its form has changed, and a chosen file opens at once.
const project = document.querySelector("form#project");
project?.addEventListener("input", ({ target }) => {
  if (target.type === "file") return project.requestSubmit(project.querySelector("button[value=open]"));
  const stale = document.querySelector("[data-stale]");
  if (stale && target.name !== "title") stale.hidden = false;
});

// Tapping dice in, with a count of how many the roll still needs.
const keypad = document.querySelector(".keypad");
if (keypad) {
  const input = document.getElementById("faces");
  const faces = () => input.value.split(/[\s,;]+/).filter(Boolean);
  const adding = keypad.dataset.adding.trim().split(" ");
  const count = () => {
    const added = faces().filter((face) => adding.includes(face === "0" ? "10" : face)).length;
    keypad.querySelector("output").textContent = `${faces().length} of ${Number(keypad.dataset.dice) + added} dice`;
    const typed = faces().length > 0;
    input.form.querySelector("button[value=dice]").classList.toggle("primary", typed);
    input.form.querySelector("button[value=roll]").hidden = typed;
  };
  keypad.addEventListener("click", ({ target }) => {
    if (target.tagName !== "BUTTON") return;
    input.value = (target.value ? [...faces(), target.value] : faces().slice(0, -1)).join(" ");
    count();
  });
  input.addEventListener("input", count);
  keypad.hidden = false;
  count();
}
