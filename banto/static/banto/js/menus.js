// <details class="menu"> closes on a choice, a click elsewhere or Escape. Some choices copy.
// One with .ticks holds checkboxes, and stays open while they are ticked.
import { confirmBriefly } from "./forms.js";

const openMenus = () => document.querySelectorAll(".menu[open]");

async function copy(text) {
  // There is no navigator.clipboard on plain HTTP, which is how a LAN is often served.
  const done = await navigator.clipboard?.writeText(text).then(() => true, () => false);
  if (!done) {
    const field = Object.assign(document.createElement("textarea"), { value: text, className: "visually-hidden" });
    document.body.append(field);
    field.select();
    document.execCommand("copy");
    field.remove();
  }
  confirmBriefly("Copied.");
}

document.addEventListener("click", async ({ target }) => {
  for (const menu of openMenus()) {
    const stays = menu.matches(".ticks") ? menu : menu.firstElementChild;
    if (!stays.contains(target)) menu.open = false;
  }
  const { copyLink, copyText } = target.dataset;
  if (target.dataset.copy) copy(target.dataset.copy);
  if (copyLink) copy(new URL(copyLink + location.hash, location.href).href);
  if (copyText) copy(await (await fetch(copyText)).text());
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.firstElementChild.focus();
  }
});
