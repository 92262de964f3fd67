// Forms are sent by htmx and never redrawn, so a refusal leaves all that was typed in place.
import { touch, untouch } from "./morph.js";

export const OFFLINE = "banto could not be reached. Nothing you typed is lost: try again in a moment.";
const UNSAVED = "An edit on this page was not saved. Correct it first.";
const refusals = new WeakMap(); // form that saves itself -> why it could not
const toast = document.getElementById("toast");

const slotFor = (source) => source.closest("form")?.querySelector(".error") ?? toast;
const isQuiet = (source) => "quiet" in source.dataset;

function detailOf(xhr) {
  try {
    return JSON.parse(xhr.responseText).detail;
  } catch {
    return `The server answered ${xhr.status}. Try again in a moment.`;
  }
}

function refuse(source, message) {
  if (isQuiet(source)) return;
  const slot = slotFor(source);
  slot.textContent = message;
  slot.classList.remove("is-ok");
  if ("autosave" in source.dataset) refusals.set(source, message);
  touch(slot);
  slot.scrollIntoView({ block: "nearest" });
  for (const field of source.elements ?? []) if (field.matches("textarea, input:not([type=hidden])")) touch(field);
}

document.addEventListener("htmx:beforeRequest", (event) => {
  const source = event.detail.elt;
  if (isQuiet(source)) return;
  slotFor(source).textContent = "";
  if ("autosave" in source.dataset) {
    refusals.delete(source);
    [...source.elements].forEach(untouch); // once saved, they show the server's values again
  }
  const unsaved = "afterSaving" in source.dataset && [...document.forms].find((form) => refusals.has(form));
  if (unsaved) {
    event.preventDefault();
    refuse(source, `${UNSAVED} ${refusals.get(unsaved)}`);
  }
});
document.addEventListener("htmx:afterOnLoad", () => {
  for (const slot of document.querySelectorAll(".error")) if (slot.textContent === OFFLINE) slot.textContent = "";
});
document.addEventListener("htmx:responseError", ({ detail }) => refuse(detail.elt, detailOf(detail.xhr)));
document.addEventListener("htmx:sendError", ({ detail }) => refuse(detail.elt, OFFLINE));
export const warn = (message, source = toast) => refuse(source, message);

export function confirmBriefly(message) {
  toast.textContent = message;
  toast.classList.add("is-ok");
  setTimeout(() => toast.textContent === message && (toast.textContent = ""), 2500);
}

document.addEventListener("banto:saved", ({ detail }) => confirmBriefly(detail.message));
document.addEventListener("htmx:beforeOnLoad", ({ detail: { elt, xhr } }) => {
  if (xhr.status >= 400 || !("reset" in elt.dataset)) return;
  elt.reset();
  [...elt.elements].forEach(untouch);
});

// As autofocus does, but without scrolling past what comes first, or raising a phone's keyboard.
if (matchMedia("(hover: hover)").matches) document.querySelector("[data-focus]")?.focus({ preventScroll: true });

toast.addEventListener("click", () => (toast.textContent = ""));

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.form) return;
  // Safari ends the composition before it sends this key, and marks it only with 229.
  if (event.isComposing || event.keyCode === 229) return;
  const sendsOnEnter = "enterSends" in field.dataset && !event.shiftKey && matchMedia("(hover: hover)").matches;
  if (field.matches("textarea") && (event.ctrlKey || event.metaKey || sendsOnEnter)) {
    event.preventDefault();
    field.form.requestSubmit(field.form.querySelector("[data-default]"));
  }
});
