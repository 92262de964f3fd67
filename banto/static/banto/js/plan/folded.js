// A thread's reply and edit forms wait in a <template> until they are wanted. Chromium's autofill
// walks the page once for each form, which took seconds with 200 threads on a long plan.
import { forgetDrafts, hasDraft, restoreDrafts } from "../drafts.js";
import { scroller } from "./blocks.js";

const contentOf = (host) => host.querySelector("template").content;

function unfold(host) {
  if (!host.querySelector("form")) {
    host.append(document.importNode(contentOf(host), true));
    htmx.process(host);
    restoreDrafts(host);
  }
  return host.querySelector("textarea");
}

function fold(form) {
  const host = form.parentElement;
  forgetDrafts(form);
  form.remove();
  document.querySelector(`[data-unfold="${host.id}"]`)?.focus({ preventScroll: true });
}

export function unfoldDrafts(thread) {
  for (const host of thread.querySelectorAll(".folded-form")) if (hasDraft(contentOf(host))) unfold(host);
}

scroller.addEventListener("click", ({ target }) => {
  if (target.dataset.unfold) unfold(document.getElementById(target.dataset.unfold)).focus();
  if ("fold" in target.dataset) fold(target.form);
});

scroller.addEventListener("htmx:afterOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.status < 400 && elt.parentElement?.matches(".folded-form")) fold(elt);
});
