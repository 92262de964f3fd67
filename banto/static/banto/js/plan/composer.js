// The comment form. It opens at once, and saves what is typed to the server as a draft.
import { rememberDraft } from "../drafts.js";
import { body, reveal, scroller } from "./blocks.js";
import { add, close, highlight, openForms, place } from "./notes.js";

let current = null;

const blank = () => document.getElementById("plan-notes").content.getElementById("form-blank");
const isEmpty = ({ elements }) => !elements.body.value.trim() && !elements.suggesting.checked;
const cancel = (form) => form.requestSubmit(form.querySelector("[value=cancel]"));

// A suggestion was written for its lines, so its form keeps them.
export const canExtend = () => current?.isConnected && !current.inert && current.dataset.start && !current.elements.suggesting.checked;

function aim(form, range) {
  const { revision, start, end, suggestion } = form.elements;
  suggestion.value = ""; // it was copied from other lines
  rememberDraft(suggestion);
  revision.value = body().dataset.revision;
  form.dataset.text = blank().dataset.text;
  delete form.dataset.outdated;
  if (!range) return;
  [start.value, end.value] = [form.dataset.start, form.dataset.end] = range;
}

function present(form) {
  highlight();
  reveal(form);
  form.elements.body.focus({ preventScroll: true });
  form.dispatchEvent(new Event("banto:moved"));
}

// `range` is [start, end], or null for the whole plan.
export function open(range) {
  const unused = openForms().find(isEmpty);
  if (unused && range && unused.dataset.start) return extend(range, unused);
  if (unused) cancel(unused);
  const key = `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 10)}`;
  current = document.importNode(blank(), true);
  current.id = `form-${key}`;
  current.elements.key.value = key;
  for (const name of ["body", "suggestion"]) current.elements[name].dataset.draft = `${name}-${key}`;
  aim(current, range);
  add(current);
  present(current);
}

export function extend(range, form = current) {
  current = form;
  aim(form, range);
  place(form);
  present(form);
}

document.addEventListener("click", ({ target }) => "commentOnPlan" in target.dataset && open(null));
document.addEventListener("change", ({ target }) => {
  if (target.matches("#note-toggle :checked")) document.getElementById("review-note").focus();
});

scroller.addEventListener("change", async ({ target }) => {
  if (target.name !== "suggesting" || !target.checked) return;
  const { form } = target;
  const { suggestion } = form.elements;
  if (!suggestion.value) {
    const { text, start, end } = form.dataset;
    const lines = await (await fetch(`${text}?start=${start}&end=${end}`)).text();
    suggestion.value ||= lines;
    form.dispatchEvent(new Event("banto:moved"));
  }
  suggestion.focus();
});

scroller.addEventListener("keydown", ({ key, target, isComposing }) => {
  const form = target.closest(".comment-form");
  if (key === "Escape" && !isComposing && form && isEmpty(form)) cancel(form);
});

// Neither a second click nor a draft that was waiting to be saved may follow the form's end.
scroller.addEventListener("htmx:beforeRequest", (event) => {
  if (event.detail.elt.closest(".comment-form")?.inert) event.preventDefault();
});

scroller.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (!elt.matches(".comment-form") || xhr.status >= 400) return;
  if (elt.contains(document.activeElement)) scroller.focus({ preventScroll: true });
  close(elt);
});

document.addEventListener("htmx:confirm", (event) => {
  const unfinished = event.detail.elt.id === "review-form" && openForms().find((form) => !isEmpty(form));
  if (!unfinished || confirm("A comment that you began has not been added, so it will be left out. Submit anyway?")) return;
  event.preventDefault();
  reveal(unfinished, "center");
});
