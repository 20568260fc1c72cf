// As the GM types in the book, show what the edit would change and what the party could then make.

let asking;
document.addEventListener("input", ({ target: lines }) => {
  if (!lines.matches("[data-outlook]")) return;
  clearTimeout(asking);
  asking = setTimeout(async () => {
    const typed = lines.value;
    const outlook = document.getElementById("outlook");
    if (typed === lines.defaultValue && !typed.trim()) return outlook.replaceChildren();
    const body = new URLSearchParams(new FormData(lines.form));
    const reply = await fetch("/book/outlook", { method: "POST", body }).catch(() => null);
    const answer = reply?.headers.get("Content-Type") === "application/json" ? await reply.json() : {};
    if (lines.value !== typed) return;
    if (answer.html) outlook.innerHTML = answer.html;
    else outlook.replaceChildren(Object.assign(document.createElement("p"), { className: "hint", textContent: answer.hint ?? "" }));
  }, 250);
});
