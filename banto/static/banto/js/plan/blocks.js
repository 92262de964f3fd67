// The smallest things on screen that stand for lines of the plan: a source line, or a paragraph,
// list item, table row or code block. They come in line order and never overlap.

const SELECTOR = "[data-lines]:is(.line, p, h1, h2, h3, h4, h5, h6, li, tr, pre, hr, figure, summary, .front-matter)";

export const scroller = document.getElementById("plan-text");
export const body = () => document.getElementById("plan-body");
export const canComment = () => "revision" in body().dataset;

const indexes = new WeakMap();

export const forgetBlocks = () => indexes.delete(body());

export function blocks() {
  if (!indexes.has(body())) {
    const list = [];
    for (const element of body().querySelectorAll(SELECTOR)) {
      const [start, end = start] = element.dataset.lines.split("-").map(Number);
      // A list item keeps only the lines that come before the first block inside it.
      const outer = list.at(-1);
      if (outer && outer.end >= start && (outer.end = start - 1) < outer.start) list.pop();
      list.push({ element, start, end });
    }
    indexes.set(body(), list);
  }
  return indexes.get(body());
}

// The index of the last block for which `isBefore` holds, or 0.
function lastWhere(isBefore) {
  const list = blocks();
  let [low, high] = [0, list.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (isBefore(list[middle])) low = middle;
    else high = middle - 1;
  }
  return low;
}

export const indexAtLine = (line) => lastWhere((block) => block.start <= line);

export function indexAtHeight(y) {
  // Inside a folded <details>, a block has no place of its own.
  const shown = (element) => (element.matches("summary") ? null : element.closest("details:not([open])")) ?? element;
  return lastWhere((block) => shown(block.element).getBoundingClientRect().top <= y);
}

export function covering(start, end) {
  const found = blocks().slice(indexAtLine(start), indexAtLine(end) + 1);
  return found.filter((block) => block.end >= start && block.start <= end);
}

const painted = new Map();

// Gives a class to the blocks of these [start, end] ranges. Each `owner` has its own ranges.
export function paint(owner, name, ranges) {
  for (const element of painted.get(owner)?.elements ?? []) element.classList.remove(name);
  const elements = ranges.flatMap((range) => covering(...range)).map((block) => block.element);
  painted.set(owner, { name, elements });
  for (const other of painted.values()) for (const element of other.elements) element.classList.add(other.name);
}

export function unfoldAround(element) {
  for (let at = element; (at = at.parentElement?.closest("details")); ) at.open = true;
}

export function reveal(element, block = "nearest") {
  unfoldAround(element);
  element.scrollIntoView({ block });
}
