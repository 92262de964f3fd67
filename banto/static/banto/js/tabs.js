// A page that watches a session goes to a tab that has just appeared, unless someone is typing.
const tabs = document.getElementById("task-tabs");
const find = () => tabs.querySelector("[data-opens-itself]");
const PAUSE_MS = 4000;
let typedAt = -Infinity;

if (document.querySelector("[data-watching]") && !find()) {
  document.addEventListener("keydown", ({ key, timeStamp }) => (typedAt = key === "Enter" ? -Infinity : timeStamp), { capture: true });
  const watch = () => {
    if (!find()) return;
    tabs.removeEventListener("banto:morphed", watch);
    const field = document.activeElement;
    const hasText = field.matches("textarea, input") && field.value;
    if (!hasText && !document.querySelector("[data-half-typed]") && performance.now() - typedAt > PAUSE_MS) find().click();
  };
  tabs.addEventListener("banto:morphed", watch);
}
