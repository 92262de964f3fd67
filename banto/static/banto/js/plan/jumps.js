// Going to a place: a link's lines (#L3-L7), the next thread or warning, or what has just changed.
import { blocks, body, indexAtLine, paint, reveal, scroller } from "./blocks.js";

function markLinkedLines() {
  const [, start, end = start] = /^#L(\d+)(?:-L?(\d+))?$/.exec(location.hash) ?? [];
  paint("link", "selected", start ? [[Number(start), Number(end)]] : []);
  return start && blocks()[indexAtLine(Number(start))]?.element;
}

function followLink() {
  const target = markLinkedLines() || document.getElementById(decodeURIComponent(location.hash.slice(1)));
  if (target && scroller.contains(target)) reveal(target, "start");
}

followLink();
addEventListener("hashchange", followLink);
document.addEventListener("banto:linked", markLinkedLines);
document.addEventListener("banto:morphed", ({ target }) => target.id === "plan-body" && markLinkedLines());

scroller.addEventListener("click", ({ target }) => {
  if (target.matches(":is(h1, h2, h3, h4)[id]")) history.replaceState(null, "", `#${target.id}`);
});

let visited = null;

function visitNext(selector) {
  const notes = [...scroller.querySelectorAll(selector)];
  visited = notes[(notes.indexOf(visited) + 1) % notes.length];
  if (visited) reveal(visited, "center");
}

let wanted = null;

document.addEventListener("click", ({ target }) => {
  const selector = target.closest("[data-next]")?.dataset.next;
  if (!selector) return;
  if (body().dataset.view !== "changes") return visitNext(selector);
  // Changes leaves out the notes on lines that it folds.
  wanted = selector;
  document.getElementById("view-source").click();
});
document.addEventListener("banto:morphed", ({ target }) => {
  if (target.id !== "plan-notes" || !wanted || body().dataset.view === "changes") return;
  visitNext(wanted);
  wanted = null;
});

// An approval of a revision that has been replaced is refused, and opens what changed.
document.addEventListener("banto:stale", ({ detail }) => {
  const url = `${document.getElementById("view-changes").dataset.show}&from=${detail.revision}`;
  document.dispatchEvent(new CustomEvent("banto:show", { detail: { url } }));
});
