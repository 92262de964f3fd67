// Keeps the text that someone is reading where it is, when the plan or the view of it is replaced.
import { blocks, body, indexAtHeight, indexAtLine, scroller } from "./blocks.js";

const LANDMARKS = 30;
let before = null;

const topOf = ({ element }) => element.getBoundingClientRect().top;
const textOf = ({ element }) => (element.matches(".line") ? element.lastChild : element).textContent;

document.addEventListener("banto:morphing", ({ target }) => {
  if (target.id !== "plan-body" || !scroller.scrollTop || !blocks().length) return;
  const first = indexAtHeight(scroller.getBoundingClientRect().top);
  const shown = blocks().slice(first, first + LANDMARKS);
  before = { view: target.dataset.view, line: shown[0].start, landmarks: shown.map((one) => [textOf(one), topOf(one)]) };
});

function sameText(landmarks) {
  const byText = new Map();
  // Text that stands twice could be either, so it marks no place.
  for (const block of blocks()) byText.set(textOf(block), byText.has(textOf(block)) ? null : block);
  const [text, top] = landmarks.find(([text]) => byText.get(text)) ?? [];
  return text === undefined ? null : [byText.get(text), top];
}

document.addEventListener("banto:morphed", ({ target }) => {
  if (target.id !== "plan-notes" || !before) return;
  const { view, line, landmarks } = before;
  before = null;
  if (!blocks().length || (body().dataset.view === "changes" && view !== "changes")) return scroller.scrollTo(0, 0);
  const [block, top] = (view === body().dataset.view && sameText(landmarks)) || [blocks()[indexAtLine(line)], landmarks[0][1]];
  scroller.scrollTop += topOf(block) - top;
});
