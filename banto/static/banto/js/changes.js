// Commenting on the diff. There is one form, which stands under the lines that are chosen.
import { forgetDrafts } from "./drafts.js";

const tab = document.getElementById("changes");
const form = document.getElementById("line-form");
const fields = form.elements;
const home = form.parentElement;

function linesOf(path, removed) {
  const file = [...tab.querySelectorAll(".file")].find((one) => one.dataset.path === path);
  return [...(file?.querySelectorAll("[data-line]") ?? [])].filter((line) => line.matches(".removed") === removed);
}

const chosenLines = () =>
  linesOf(fields.path.value, Boolean(fields.removed.value)).filter(({ dataset }) => +dataset.line >= +fields.start.value && +dataset.line <= +fields.end.value);
const textOf = (lines) => lines.map((line) => line.lastChild.textContent).join("\n");

// If the lines have changed under it, the form waits at the foot, with the quote that was seen.
function place() {
  for (const line of tab.querySelectorAll(".selected")) line.classList.remove("selected");
  const lines = form.hidden ? [] : chosenLines();
  if (!lines.length || textOf(lines) !== fields.quote.value) return home.append(form);
  for (const line of lines) line.classList.add("selected");
  lines.at(-1).after(form);
}

function choose(line, extend) {
  const path = line.closest(".file").dataset.path;
  const removed = line.matches(".removed") ? "yes" : "";
  const number = Number(line.dataset.line);
  const from = extend && !form.hidden && fields.path.value === path && fields.removed.value === removed ? Number(fields.start.value) : number;
  const [start, end] = [Math.min(from, number), Math.max(from, number)];
  for (const [name, value] of Object.entries({ path, removed, start, end })) fields[name].value = value;
  fields.quote.value = textOf(chosenLines());
  form.querySelector("small").textContent = `${path}, ${start === end ? `line ${start}` : `lines ${start}–${end}`}`;
  form.hidden = false;
  place();
  fields.body.focus();
}

function close() {
  form.hidden = true;
  place();
}

tab.addEventListener("click", ({ target, shiftKey }) => target.matches("[data-line] > button") && choose(target.parentElement, shiftKey));
form.querySelector("[data-cancel]").addEventListener("click", () => {
  fields.body.value = "";
  forgetDrafts(form);
  close();
});
form.addEventListener("htmx:beforeOnLoad", ({ detail }) => detail.xhr.status < 400 && close());

// Moving the form would break off a word that is being composed, so the diff holds still for it.
tab.addEventListener("banto:morphing", (event) => {
  if (!form.hidden && form.contains(document.activeElement)) event.preventDefault();
  else home.append(form);
});
tab.addEventListener("banto:morphed", place);
