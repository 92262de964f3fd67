// Keeps the text that someone is reading where it is when a plan changes above it. The browser's
// own scroll anchoring follows elements, and morphing pours new text into old elements.

const BLOCKS = ".line > code, .prose :is(h1, h2, h3, h4, h5, h6, p, li, tr, pre)";
const LANDMARKS = 30;
let landmarks = [];

const blocksOf = (scroller) => [...scroller.querySelectorAll(BLOCKS)];
const topOf = (element) => element.getBoundingClientRect().top;

document.addEventListener("banto:morphing", ({ target }) => {
  if (!("holdPlace" in target.dataset)) return;
  const blocks = target.scrollTop ? blocksOf(target) : [];
  const edge = topOf(target);
  const first = blocks.findIndex((block) => block.getBoundingClientRect().bottom > edge);
  landmarks = blocks.slice(first, first + LANDMARKS).map((block) => [block.textContent, topOf(block)]);
});

document.addEventListener("banto:morphed", ({ target }) => {
  if (!("holdPlace" in target.dataset) || !landmarks.length) return;
  const byText = new Map();
  for (const block of blocksOf(target)) {
    // Text that stands twice could be either, so it marks no place.
    byText.set(block.textContent, byText.has(block.textContent) ? null : block);
  }
  const [text, top] = landmarks.find(([text]) => byText.get(text)) ?? [];
  if (text !== undefined) target.scrollTop += topOf(byText.get(text)) - top;
});
