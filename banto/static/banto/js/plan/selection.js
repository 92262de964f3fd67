// Choosing lines to comment on, by mouse, touch or keyboard, the same way in every view.
import { blocks, body, canComment, indexAtHeight, indexAtLine, paint, reveal, scroller } from "./blocks.js";
import { canExtend, extend, open } from "./composer.js";

const plus = document.getElementById("add-comment");
let cursor = null; // the index of the block that the + is beside
let anchor = null; // the index at which the selection began
let drag = null;
let isLinking = false; // the last click chose a line to link to, not one to comment on

function range(to = cursor) {
  const [first, last] = [anchor ?? to, to].sort((a, b) => a - b).map((index) => blocks()[index]);
  return [first.start, last.end];
}

function moveTo(index) {
  const block = canComment() && blocks()[index];
  cursor = block ? index : null;
  plus.hidden = !block;
  if (!block) return;
  const { element, start, end } = block;
  const [box, frame] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const isLine = element.matches(".line");
  const edge = isLine ? element.firstElementChild.getBoundingClientRect().right - 10 : textEdge() - 28;
  plus.style.left = `${edge - frame.left}px`;
  plus.style.top = `${box.top - frame.top + scroller.scrollTop}px`;
  plus.ariaLabel = start === end ? `Comment on line ${start}` : `Comment on lines ${start} to ${end}`;
}

function textEdge() {
  const article = body().firstElementChild;
  return article.getBoundingClientRect().left + parseFloat(getComputedStyle(article).paddingLeft);
}

const select = (lines) => paint("selection", "selected", lines ? [lines] : []);
const isInText = (target) => body().contains(target) && !target.closest(".notes, .summary");

function indexOf({ target, clientY }) {
  const line = target.closest(".line[data-lines]");
  return line ? indexAtLine(Number(line.dataset.lines)) : indexAtHeight(clientY);
}

function comment({ extending }) {
  const lines = range();
  select(null);
  if (extending && canExtend()) extend(lines);
  else open(lines);
}

scroller.addEventListener("pointermove", (event) => {
  if (drag) {
    const frame = scroller.getBoundingClientRect();
    scroller.scrollBy(0, Math.min(0, event.clientY - frame.top - 20) + Math.max(0, event.clientY - frame.bottom + 20));
    if (Math.abs(event.clientY - drag.y) > 6) drag.hasMoved = true;
    if (drag.hasMoved) moveTo(indexAtHeight(event.clientY));
    select(range());
  } else if (event.pointerType === "mouse" && !event.buttons && isInText(event.target)) {
    moveTo(indexOf(event));
  }
});

scroller.addEventListener("pointerdown", (event) => {
  const onNumber = event.pointerType === "mouse" && event.target.matches(".line > a");
  const extending = event.shiftKey && !isLinking && anchor !== null && canExtend();
  if (event.button || !canComment()) return;
  if (event.target !== plus) {
    if (!isInText(event.target)) return;
    moveTo(indexOf(event));
  }
  if (cursor === null || !(event.target === plus || onNumber || extending)) return;
  event.preventDefault();
  if (!extending) anchor = cursor;
  isLinking = false;
  drag = { y: event.clientY, extending, hasMoved: false, onNumber, withShift: event.shiftKey };
  scroller.setPointerCapture(event.pointerId);
});

// Or the press would move the focus away from the form that it opens, or select text.
scroller.addEventListener("mousedown", (event) => drag && event.preventDefault());
scroller.addEventListener("touchend", (event) => event.target === plus && event.preventDefault());

scroller.addEventListener("pointerup", () => {
  if (!drag) return;
  const { onNumber, hasMoved, extending, withShift } = drag;
  drag = null;
  if (!onNumber || hasMoved || extending) return comment({ extending });
  // A plain click on a line's number makes a link to it, and Shift widens that to a range.
  select(null);
  isLinking = true;
  const line = blocks()[cursor].start;
  const from = (withShift && Number(/^#L(\d+)/.exec(location.hash)?.[1])) || line;
  history.replaceState(null, "", from === line ? `#L${line}` : `#L${Math.min(from, line)}-L${Math.max(from, line)}`);
  document.dispatchEvent(new Event("banto:linked"));
});
scroller.addEventListener("pointercancel", () => {
  drag = null;
  select(null);
});

plus.addEventListener("click", ({ detail }) => {
  if (detail) return; // a pointer, which has been dealt with
  anchor = cursor;
  comment({});
});

let byKeys = false;

scroller.addEventListener("keydown", (event) => {
  if (event.target !== scroller || !canComment() || !blocks().length || event.ctrlKey || event.metaKey) return;
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (step) {
    const frame = scroller.getBoundingClientRect();
    const box = cursor === null ? null : blocks()[cursor].element.getBoundingClientRect();
    const isInView = box && box.bottom > frame.top && box.top < frame.bottom;
    if (event.shiftKey && !byKeys) anchor = cursor;
    const next = isInView ? Math.min(blocks().length - 1, Math.max(0, cursor + step)) : indexAtHeight(frame.top + 20);
    reveal(blocks()[next].element);
    moveTo(next);
    if (!event.shiftKey || !isInView) anchor = cursor;
    byKeys = true;
    select(range());
  } else if (event.key === "Enter" && cursor !== null) {
    if (!byKeys) anchor = cursor;
    comment({});
  } else if (event.key === "Escape") {
    select(null);
  } else return;
  event.preventDefault();
});
scroller.addEventListener("pointermove", () => (byKeys = false));

document.addEventListener("banto:morphed", ({ target }) => {
  if (target.id !== "plan-body") return;
  [anchor, drag] = [null, null];
  moveTo(null);
});
