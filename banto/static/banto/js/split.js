// The handle between chat and plan. It sets a property through the CSSOM, which the CSP allows.
import { recall, remember } from "./storage.js";

const handle = document.querySelector(".splitter");

if (handle) {
  const split = handle.parentElement;
  const resize = (percent) => {
    const value = Math.round(Math.min(70, Math.max(30, percent)));
    split.style.setProperty("--split", `${value}%`);
    handle.setAttribute("aria-valuenow", value);
    remember("split", value);
  };
  resize(Number(recall("split")) || 50);

  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = split.getBoundingClientRect();
    resize(((event.clientX - box.left) / box.width) * 100);
  });
  handle.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
    if (step) resize(Number(handle.getAttribute("aria-valuenow")) + step);
  });
  handle.addEventListener("dblclick", () => resize(50));
}
