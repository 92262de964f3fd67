// hx-swap="morph": each element of the response is morphed into the one that has its id.
// What the person has typed, ticked or opened is left alone, and so is anything marked data-keep.
// Cancelling banto:morphing leaves an element as it is, for one that is in the person's hands.
// An element marked data-replace is too large to morph. It is replaced whole, unless a
// module has a better way for it in `replacers`.

export const replacers = new Map(); // id -> a function of the old element and the fresh one
const touched = new WeakSet();

export const touch = (field) => touched.add(field);
export const untouch = (field) => touched.delete(field);

document.addEventListener("input", ({ target }) => {
  touch(target);
  // Choosing one radio button changes its neighbours too.
  if (target.type === "radio") target.form?.querySelectorAll("[type=radio]").forEach(touch);
});

const callbacks = {
  beforeNodeMorphed: (node) => !touched.has(node) && !node.hasAttribute?.("data-keep"),
  beforeAttributeUpdated: (name, node) => !(name === "open" && node.matches("details, dialog")),
};

export function morph(old, fresh) {
  Idiomorph.morph(old, fresh, { callbacks });
  htmx.process(old);
}

const tell = (target, name) => target.dispatchEvent(new Event(`banto:${name}`, { bubbles: true, cancelable: true }));

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const pairs = [...fragment.children].map((fresh) => [document.getElementById(fresh.id), fresh]);
    const found = pairs.filter(([old]) => old && tell(old, "morphing"));
    for (const [old, fresh] of found) {
      if (replacers.has(fresh.id)) replacers.get(fresh.id)(old, fresh);
      else if ("replace" in fresh.dataset) old.replaceWith(fresh);
      else morph(old, fresh);
    }
    for (const [old, fresh] of found) tell(old.isConnected ? old : fresh, "morphed");
    return [];
  },
});
