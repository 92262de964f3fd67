// Half-typed text in a field with data-draft survives a reload, until its form is accepted.
import { touch } from "./morph.js";
import { recall, remember } from "./storage.js";

const keyOf = (field) => `draft:${document.body.dataset.user}:${field.dataset.draft}`;
const draftsIn = (root) => root.querySelectorAll("[data-draft]");
const sent = new WeakMap();

export const rememberDraft = (field) => remember(keyOf(field), field.value);
export const hasDraft = (root) => [...draftsIn(root)].some((field) => recall(keyOf(field)));
export const forgetDrafts = (root) => draftsIn(root).forEach((field) => remember(keyOf(field), ""));

export function restoreDrafts(root) {
  for (const field of draftsIn(root)) {
    const text = recall(keyOf(field));
    if (!text || field === document.activeElement) continue;
    field.value = text;
    touch(field);
  }
}

restoreDrafts(document);
document.addEventListener("banto:morphed", ({ target }) => restoreDrafts(target));

document.addEventListener("input", ({ target }) => {
  if (target.dataset.draft) rememberDraft(target);
});

document.addEventListener("htmx:beforeRequest", ({ detail }) => {
  for (const field of draftsIn(detail.elt)) sent.set(field, field.value);
});

document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  if (detail.xhr.status >= 400) return;
  for (const field of draftsIn(detail.elt)) {
    // Whatever was typed while the request was under way stays.
    const text = sent.get(field);
    if (!sent.has(field)) continue;
    if (field.value.startsWith(text)) field.value = field.value.slice(text.length);
    rememberDraft(field);
  }
});
