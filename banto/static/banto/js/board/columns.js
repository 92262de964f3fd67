// Quick add, loading more cards as a column is scrolled, and stepping between columns.
import { rememberDraft } from "../drafts.js";
import { post } from "../live.js";

const board = document.getElementById("board");

const nearEnd = new IntersectionObserver((entries) => entries.find((one) => one.isIntersecting)?.target.click());
function watchEnds() {
  nearEnd.disconnect();
  for (const button of board.querySelectorAll(".more")) nearEnd.observe(button);
}
watchEnds();
board.addEventListener("banto:morphed", watchEnds);

board.addEventListener("click", ({ target }) => {
  const form = document.getElementById(target.closest("[data-add]")?.dataset.add);
  if (!form) return;
  form.hidden = !form.hidden;
  form.elements.title.focus();
});
// The field is emptied at once, so that the next title can be typed while this one is sent.
let adding = Promise.resolve();
board.addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const field = form.elements.title;
  const values = Object.fromEntries([...new FormData(document.getElementById("filters")), ...new FormData(form)]);
  const fill = (text) => {
    field.value = text;
    rememberDraft(field);
  };
  fill("");
  adding = adding.then(async () => (await post(form.action, values)) || fill(`${values.title} ${field.value}`.trim()));
});
board.addEventListener("keydown", ({ key, target, isComposing }) => {
  if (key !== "Escape" || isComposing || !target.form) return;
  target.form.hidden = true;
  document.getElementById(`open-${target.form.id}`).focus();
});

document.addEventListener("banto:key", ({ detail: key }) => {
  const step = { h: -1, l: 1 }[key];
  if (!step) return;
  const columns = [...board.querySelectorAll(".cards:has(.card)")];
  const here = columns.indexOf(document.activeElement.closest(".cards"));
  columns[here < 0 ? 0 : here + step]?.querySelector("[data-item]").focus();
});
