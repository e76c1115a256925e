// Comforts on top of pages that work without them: choosing all rows, confirming, dropping a file, keyboard shortcuts.

for (const form of document.querySelectorAll("form[data-bulk]")) {
  const all = form.querySelector("[data-all] input");
  const boxes = [...form.querySelectorAll('input[name="id"]')];
  const update = () => {
    const chosen = boxes.filter((box) => box.checked).length;
    all.checked = chosen > 0 && chosen === boxes.length;
    all.indeterminate = chosen > 0 && chosen < boxes.length;
    for (const button of form.querySelectorAll('button[name="action"]')) button.disabled = chosen === 0;
  };
  all.addEventListener("change", () => {
    for (const box of boxes) box.checked = all.checked;
  });
  form.addEventListener("change", update);
  addEventListener("pageshow", update);
  update();
}

// The page stays after a download, so a form can be sent again after a moment.
const DOUBLE_TAP_MS = 1000;
const sentAt = new WeakMap();
document.addEventListener("submit", (event) => {
  if (event.submitter?.formMethod === "dialog") return;
  const question = event.submitter?.dataset.confirm;
  const isRepeat = performance.now() - sentAt.get(event.target) < DOUBLE_TAP_MS;
  if (isRepeat || (question && !confirm(question))) event.preventDefault();
  else sentAt.set(event.target, performance.now());
});

for (const input of document.querySelectorAll("input.drop")) {
  input.addEventListener("dragenter", () => input.classList.add("dropping"));
  for (const name of ["dragleave", "drop"]) input.addEventListener(name, () => input.classList.remove("dropping"));
  if (!input.form.querySelector("select")) input.addEventListener("change", () => input.form.requestSubmit());
}

// On a phone these strips scroll. scrollIntoView would also move the keyboard's starting point past the skip link.
for (const current of document.querySelectorAll("nav > [aria-current]")) {
  current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
}

// Safari does not focus a button that is tapped, so the filters would fold away under the finger.
for (const form of document.querySelectorAll(".filters"))
  form.addEventListener("input", () => form.classList.add("open"));

// "/" searches, "j" and "k" move between messages, "x" chooses one.
document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("textarea, select, input:not([type=checkbox])");
  if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const links = [...document.querySelectorAll("a.subject")];
  const row = event.target.closest("tr");
  const at = links.findIndex((link) => row?.contains(link));
  const next = { "/": document.querySelector('input[type="search"]'), j: links[at + 1], k: links[at - 1] }[event.key];
  if (next) {
    event.preventDefault();
    next.focus();
  } else if (event.key === "x") row?.querySelector('input[name="id"]')?.click();
});
