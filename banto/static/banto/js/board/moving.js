// Moving a card by dragging it or from its menu. The server is told the card's new neighbours.
import { post, refresh } from "../live.js";

const board = document.getElementById("board");
const menu = document.getElementById("move-menu");
const cardIn = (element) => (element?.matches(".card") ? element : null);
let holds = 0; // A redraw would take the card out of the hand, or put it back before it is saved.
let saving = Promise.resolve();

function release() {
  if (--holds === 0) refresh();
}

const placeOf = (card) => ({ list: card.parentElement, next: card.nextElementSibling });
const putBack = (card, { list, next }) => list.insertBefore(card, next?.parentElement === list ? next : null);

function save(card, origin) {
  const url = document.getElementById("columns").dataset.move.replace("/0/", `/${card.dataset.id}/`);
  const values = {
    status: card.parentElement.dataset.status,
    from: origin.list.dataset.status,
    after: cardIn(card.previousElementSibling)?.dataset.id ?? "",
    before: cardIn(card.nextElementSibling)?.dataset.id ?? "",
  };
  holds++;
  saving = saving.then(async () => (await post(url, values)) || putBack(card, origin)).finally(release);
}

function enableDragging() {
  let origin;
  for (const list of board.querySelectorAll(".cards")) {
    Sortable.create(list, {
      group: "cards",
      draggable: ".card",
      animation: matchMedia("(prefers-reduced-motion)").matches ? 0 : 120,
      // Native dragging shows no card on touch screens, and differs in every browser.
      forceFallback: true,
      fallbackOnBody: true,
      fallbackTolerance: 4,
      delay: 250,
      delayOnTouchOnly: true,
      onChoose: ({ item }) => (origin = placeOf(item)),
      onStart: () => holds++,
      onEnd({ item, from, to, oldIndex, newIndex, originalEvent }) {
        // The system takes a touch away for a call or a gesture of its own. That is no drop.
        if (originalEvent?.type.endsWith("cancel")) putBack(item, origin);
        else if (from !== to || oldIndex !== newIndex) save(item, origin);
        release();
      },
    });
  }
}

function openMenu(card) {
  const { right, top } = card.getBoundingClientRect();
  menu.dataset.card = card.id;
  for (const button of menu.querySelectorAll("[data-status]")) {
    button.hidden = button.dataset.status === card.parentElement.dataset.status;
  }
  for (const button of menu.querySelectorAll("[data-step]")) {
    button.hidden = !cardIn(button.dataset.step === "down" ? card.nextElementSibling : card.previousElementSibling);
  }
  menu.showPopover();
  const fit = (wanted, most) => `${Math.max(8, Math.min(wanted, most - 8))}px`;
  menu.style.left = fit(right - menu.offsetWidth, innerWidth - menu.offsetWidth);
  menu.style.top = fit(top + 34, innerHeight - menu.offsetHeight);
  menu.querySelector("button:not([hidden])").focus();
}

function choose({ status, step }) {
  const card = document.getElementById(menu.dataset.card);
  menu.hidePopover();
  if (!card) return;
  const origin = placeOf(card);
  if (step === "up") cardIn(card.previousElementSibling)?.before(card);
  else if (step === "down") cardIn(card.nextElementSibling)?.after(card);
  else (status ? document.getElementById(`cards-${status}`) : card.parentElement).prepend(card);
  card.querySelector("[data-item]").focus();
  save(card, origin);
}

if (menu) {
  enableDragging();
  board.addEventListener("banto:morphing", (event) => holds && event.preventDefault());
  board.addEventListener("click", ({ target }) => target.closest(".card-menu") && openMenu(target.closest(".card")));
  menu.addEventListener("click", ({ target }) => target.closest("button") && choose(target.closest("button").dataset));
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [...menu.querySelectorAll("button:not([hidden])")];
    buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
  });
  document.addEventListener("banto:key", ({ detail: key }) => {
    const card = document.activeElement.closest(".card");
    if (key === "m" && card) openMenu(card);
  });
}
