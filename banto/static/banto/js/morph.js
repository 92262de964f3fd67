// hx-swap="morph": each element of the response is morphed into the one that has its id.
// What the person has typed, ticked or opened is left alone, and so is anything marked data-keep.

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

htmx.defineExtension("morph", {
  isInlineSwap: (style) => style === "morph",
  handleSwap(style, target, fragment) {
    if (style !== "morph") return false;
    const morphed = [];
    for (const fresh of [...fragment.children]) {
      const old = document.getElementById(fresh.id);
      if (!old) continue;
      old.dispatchEvent(new Event("banto:morphing", { bubbles: true }));
      Idiomorph.morph(old, fresh, { callbacks });
      htmx.process(old);
      morphed.push(old);
    }
    for (const element of morphed) element.dispatchEvent(new Event("banto:morphed", { bubbles: true }));
    return [];
  },
});
