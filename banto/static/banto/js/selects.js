// Arrow keys change a closed <select> at each step. One that acts on change waits for Enter or Tab.
const actsAtOnce = (field) => field.matches?.("[data-autosave] select, select[hx-post]");
let stepping = null;
let isHeld = false;

function release({ target }) {
  if (target !== stepping) return;
  stepping = null;
  if (isHeld) target.dispatchEvent(new Event("change", { bubbles: true }));
  isHeld = false;
}

document.addEventListener("keydown", (event) => {
  if (!actsAtOnce(event.target)) return;
  if (event.key === "Enter" && isHeld) event.preventDefault();
  if (event.key === "Enter" || event.key === " " || event.altKey) release(event);
  else stepping = event.target;
});
document.addEventListener("change", (event) => {
  if (event.target !== stepping) return;
  isHeld = true;
  event.stopPropagation();
}, { capture: true });
document.addEventListener("focusout", release);
document.addEventListener("pointerdown", release);
