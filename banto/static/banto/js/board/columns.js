// Quick add, loading more cards as a column is scrolled, and stepping between columns.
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
