// Forms are sent by htmx and never redrawn, so a refusal leaves all that was typed in place.
import { touch, untouch } from "./morph.js";

const OFFLINE = "banto could not be reached. Nothing you typed is lost: try again in a moment.";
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
  touch(slot);
  slot.scrollIntoView({ block: "nearest" });
  for (const field of source.elements ?? []) if (field.matches("textarea, input:not([type=hidden])")) touch(field);
}

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  if (isQuiet(elt)) return;
  slotFor(elt).textContent = "";
  // Once saved, a field that saves itself shows the server's value again.
  if ("autosave" in elt.dataset) [...elt.elements].forEach(untouch);
});
document.addEventListener("htmx:responseError", ({ detail }) => refuse(detail.elt, detailOf(detail.xhr)));
document.addEventListener("htmx:sendError", ({ detail }) => refuse(detail.elt, OFFLINE));
toast.addEventListener("click", () => (toast.textContent = ""));

document.addEventListener("keydown", (event) => {
  const field = event.target;
  if (event.key !== "Enter" || !field.form) return;
  // Safari ends the composition before it sends this key, and marks it only with 229.
  if (event.isComposing || event.keyCode === 229) return;
  const sendsOnEnter = "enterSends" in field.dataset && !event.shiftKey && matchMedia("(hover: hover)").matches;
  if (field.matches("textarea") && (event.ctrlKey || event.metaKey || sendsOnEnter)) {
    event.preventDefault();
    field.form.requestSubmit();
  }
});
