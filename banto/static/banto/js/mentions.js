// Typing @ in a field marked data-rich offers the project's people.
const list = Object.assign(document.createElement("div"), { className: "choices-menu", popover: "manual" });
let people;
let field;

const typedName = () => /(?:^|[^\w@/])[@＠]([\p{L}\p{N}_.+-]*)$/u.exec(field.value.slice(0, field.selectionStart))?.[1];
const isOpen = () => list.matches(":popover-open");
const close = () => isOpen() && list.hidePopover();

async function offer() {
  if (typedName() === undefined) return close();
  people ??= fetch(`${document.body.dataset.project}/members`).then((response) => response.json()).catch(() => ({}));
  const { items = [] } = await people;
  const start = typedName()?.toLowerCase();
  const names = items.map((one) => one.username).filter((name) => name.toLowerCase().startsWith(start) && name !== start);
  if (start === undefined || !names.length) return close();
  list.replaceChildren(...names.slice(0, 6).map((name) => Object.assign(document.createElement("button"), { textContent: name, tabIndex: -1 })));
  list.firstChild.ariaCurrent = "true";
  if (!list.isConnected) document.body.append(list);
  if (!isOpen()) list.showPopover();
  const { left, top, bottom } = field.getBoundingClientRect();
  list.style.left = `${left}px`;
  list.style.top = `${bottom + list.offsetHeight < innerHeight ? bottom : top - list.offsetHeight}px`;
}

function accept(name) {
  field.setRangeText(`${name} `, field.selectionStart - (typedName() ?? "").length, field.selectionStart, "end");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target, isComposing }) => {
  if (!target.matches("[data-rich]") || isComposing) return;
  field = target;
  offer();
});
document.addEventListener("focusout", close);
// The field keeps the focus. The list stays until the click, or a tap would go on to what is beneath.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target !== list && accept(target.textContent));
document.addEventListener("keydown", (event) => {
  if (!isOpen() || event.isComposing || event.ctrlKey || event.metaKey) return;
  const current = list.querySelector("[aria-current]");
  const next = { ArrowDown: current.nextSibling ?? list.firstChild, ArrowUp: current.previousSibling ?? list.lastChild }[event.key];
  if (next) [current.ariaCurrent, next.ariaCurrent] = [null, "true"];
  else if (event.key === "Enter" || event.key === "Tab") accept(current.textContent);
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
