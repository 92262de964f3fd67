// An element names its shortcut in data-key. j and k step through those marked data-item.
// Any other key is offered to the page as banto:key.
import { recall, remember } from "./storage.js";

const isOn = document.getElementById("use-shortcuts");
const shown = (selector) => [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
let prefix = { key: "", until: 0 };

isOn.checked = !recall("no-shortcuts");
isOn.addEventListener("change", () => remember("no-shortcuts", isOn.checked ? "" : "1"));

function press(keys) {
  const find = (name) => document.querySelector(`[data-key="${CSS.escape(name)}"]`);
  const target = find(keys) ?? (keys === "/" ? find("g s") : null);
  if (target?.matches("input")) target.select();
  else target?.click();
  target?.focus();
  return target;
}

function step(by) {
  const items = shown("[data-item]");
  const here = items.findIndex((one) => one.closest("li, article").contains(document.activeElement));
  items[here < 0 ? 0 : here + by]?.focus();
}

const TYPING = "textarea, select, dialog, input:not([type=checkbox], [type=radio])";

function goToPlan() {
  const plan = document.getElementById("plan-text");
  if (!plan) return document.getElementById("tab-plan").click();
  document.getElementById("show-plan")?.click(); // A narrow screen shows one pane at a time.
  plan.focus();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey && key === "y" && !target.closest(TYPING) && document.getElementById("tab-plan")) {
    event.preventDefault();
    return goToPlan();
  }
  if (!isOn.checked || key?.length !== 1 || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.defaultPrevented || target.closest(TYPING)) return;
  const keys = event.timeStamp < prefix.until ? `${prefix.key} ${key}` : key;
  prefix = { key, until: keys === "g" ? event.timeStamp + 1500 : 0 };
  if (press(keys)) event.preventDefault();
  else if (keys === "j" || keys === "k") step(keys === "j" ? 1 : -1);
  else document.dispatchEvent(new CustomEvent("banto:key", { detail: keys }));
});
