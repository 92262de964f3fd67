// Puts a new revision on the page by replacing only the blocks that differ. The browser then lays
// out those alone, and text that the reader has selected elsewhere stays selected.
import { replacers } from "../morph.js";
import { forgetBlocks } from "./blocks.js";

const numbered = (block) => [block, ...block.querySelectorAll("[data-lines]")];

// A block that has only moved takes its new lines. One that a script has marked counts as changed.
function becomes(old, fresh) {
  if (old.isEqualNode(fresh)) return true;
  const [before, after] = [numbered(old), numbered(fresh)];
  if (before.length !== after.length) return false;
  after.forEach(({ dataset }, index) => dataset.lines && (before[index].dataset.lines = dataset.lines));
  return old.isEqualNode(fresh);
}

// Gives the nodes of the new text in order, with an old block wherever one can stay.
function merged(text, fresh) {
  const byWords = new Map();
  [...text.children].forEach((block, index) => {
    const words = block.textContent;
    (byWords.get(words) ?? byWords.set(words, []).get(words)).push({ block, index });
  });
  let last = -1;
  return [...fresh.childNodes].flatMap((node) => {
    const alike = (node instanceof Element && byWords.get(node.textContent)) || [];
    while (alike[0]?.index <= last) alike.shift();
    if (!alike.length || !becomes(alike[0].block, node)) return node;
    last = alike[0].index;
    const { block } = alike[0];
    return block.nextElementSibling?.matches(".notes") ? [block, block.nextElementSibling] : block;
  });
}

replacers.set("plan-body", (old, fresh) => {
  const { view, revision } = fresh.dataset;
  if (view !== old.dataset.view || !["rendered", "source"].includes(view)) return old.replaceWith(fresh);
  const text = old.firstElementChild;
  const wanted = merged(text, fresh.firstElementChild);
  const staying = new Set(wanted);
  for (const node of [...text.childNodes]) if (!staying.has(node)) node.remove();
  let next = text.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else text.insertBefore(node, next);
  }
  if (revision) old.dataset.revision = revision;
  else delete old.dataset.revision;
  forgetBlocks();
});
