// Puts threads, warnings and open comment forms beside their lines. The server lists them in
// #plan-notes with every update. Their elements live on, with whatever is typed in them.
import { restoreDrafts } from "../drafts.js";
import { morph } from "../morph.js";
import { showTimes } from "../times.js";
import { blocks, body, indexAtLine, paint, unfoldAround } from "./blocks.js";
import { unfoldDrafts } from "./folded.js";

const notes = new Map(); // id -> { element, html }
const closedForms = new Set(); // an update that was under way may still list these
const slots = new WeakMap(); // block's element -> where its notes go
let focused = null;

const isForm = (element) => element.matches(".comment-form");
const rangeOf = ({ dataset }) => [Number(dataset.start), Number(dataset.end)];

export const openForms = () => [...notes.values()].map((note) => note.element).filter((one) => isForm(one) && !one.inert);

function slotAt({ element }) {
  if (!slots.has(element)) {
    const slot = Object.assign(document.createElement("div"), { className: "notes" });
    if (element.matches("tr")) {
      const row = Object.assign(document.createElement("tr"), { className: "notes-row" });
      Object.assign(row.insertCell(), { colSpan: element.cells.length }).append(slot);
      element.after(row);
    } else if (element.matches("li")) {
      element.insertBefore(slot, element.querySelector(":scope > [data-lines]"));
    } else {
      element.after(slot);
    }
    slots.set(element, slot);
  }
  return slots.get(element);
}

function slotFor(element) {
  const general = document.getElementById("plan-general");
  if (!element.dataset.start) return general;
  const line = Math.max(1, rangeOf(element)[1]);
  const block = blocks()[indexAtLine(line)];
  // Changes leaves most lines out, and a note beside another line would mislead.
  if (body().dataset.view === "changes" && block?.start !== line) return isForm(element) ? general : null;
  return block ? slotAt(block) : general;
}

export function place(element) {
  const slot = slotFor(element);
  if (!slot) element.remove();
  else if (element.parentElement !== slot) {
    slot.append(element);
    if (!element.matches(".resolved")) unfoldAround(element);
  }
  if (!isForm(element)) return;
  const [start, end] = rangeOf(element);
  const lines = start === end ? `line ${start}` : `lines ${start}–${end}`;
  const about = "outdated" in element.dataset ? "lines that have since changed" : start ? lines : "the whole plan";
  element.querySelector(".about small").textContent = `Comment on ${about}`;
}

export function highlight() {
  const ranges = (selector) =>
    [...notes.values()]
      .filter(({ element }) => element.isConnected && element.matches(`${selector}[data-start]:not([data-outdated], [inert])`))
      .map(({ element }) => rangeOf(element));
  paint("threads", "commented", ranges(":is(.open, .pending)"));
  paint("forms", "selected", ranges(".comment-form"));
}

export function add(element, html) {
  notes.set(element.id, { element, html });
  place(element);
  htmx.process(element);
  restoreDrafts(element);
  unfoldDrafts(element);
  showTimes(element);
}

function update(note, fresh, html) {
  const { element } = note;
  if (isForm(element)) {
    // The person's copy is the newer one. Only its place can have changed, with a new revision.
    if (element.elements.revision.value !== body().dataset.revision) {
      for (const name of ["start", "end"]) if (fresh.dataset[name]) element.dataset[name] = fresh.dataset[name];
      element.toggleAttribute("data-outdated", "outdated" in fresh.dataset);
      element.dataset.text = fresh.dataset.text;
      element.querySelector(".about").replaceWith(document.importNode(fresh.querySelector(".about"), true));
    }
  } else if (html !== note.html) {
    morph(element, document.importNode(fresh, true));
    showTimes(element);
    element.querySelectorAll("form").forEach(unfoldAround); // resolved while a reply was being typed
  }
  note.html = html;
  place(element);
}

function sync() {
  const listed = new Set();
  for (const fresh of document.getElementById("plan-notes").content.children) {
    if (fresh.id === "form-blank" || closedForms.has(fresh.id)) continue;
    listed.add(fresh.id);
    if (notes.has(fresh.id)) update(notes.get(fresh.id), fresh, fresh.outerHTML);
    else add(document.importNode(fresh, true), fresh.outerHTML);
  }
  for (const [id, { element, html }] of notes) {
    if (listed.has(id)) continue;
    // One that the server has listed before was finished in another tab.
    const isUnsaved = !html || element.contains(focused);
    if (isForm(element) && !element.inert && isUnsaved && "revision" in body().dataset) {
      place(element);
    } else {
      element.remove();
      notes.delete(id);
    }
  }
  highlight();
  if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
  focused = null;
}

// A form stays, greyed out, until the update that brings its thread.
export function close(form) {
  closedForms.add(form.id);
  form.inert = true;
  highlight();
}

document.addEventListener("banto:morphing", ({ target }) => {
  // Not the body, since focusing even that would lay the page out an extra time.
  if (target.id === "plan-notes" && document.activeElement !== document.body) focused = document.activeElement;
});
document.addEventListener("banto:morphed", ({ target }) => target.id === "plan-notes" && sync());
sync();
