// Draws mermaid diagrams. Mermaid is loaded only when a plan has one, in a sandboxed frame, and
// what it draws comes back as an image, so nothing in a diagram can act on this page.
import { body, scroller } from "./blocks.js";

const drawn = new Map(); // source -> a promise of { svg } or { error }
const waiting = new Map();
const seen = new WeakSet(); // a figure that is still being drawn may outlast a revision
let frame = null;

function loadFrame() {
  const element = Object.assign(document.createElement("iframe"), { className: "diagram-frame", title: "Diagrams", inert: true });
  element.sandbox = "allow-scripts";
  element.src = scroller.dataset.diagramFrame;
  addEventListener("message", ({ source, data }) => source === element.contentWindow && waiting.get(data.text)?.(data));
  document.body.append(element);
  return new Promise((resolve) => element.addEventListener("load", () => resolve(element.contentWindow)));
}

async function draw(text) {
  const target = await (frame ??= loadFrame());
  target.postMessage({ text, dark: matchMedia("(prefers-color-scheme: dark)").matches }, "*");
  return new Promise((resolve) => waiting.set(text, resolve));
}

async function show(figure) {
  if (seen.has(figure)) return;
  seen.add(figure);
  const source = figure.querySelector("pre");
  const text = source.textContent;
  if (!drawn.has(text)) drawn.set(text, draw(text));
  const { svg, error } = await drawn.get(text);
  if (error) {
    figure.append(Object.assign(document.createElement("figcaption"), { textContent: `This diagram could not be drawn. ${error}` }));
  } else {
    figure.append(Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `Diagram: ${text}` }));
    source.hidden = true;
  }
}

const showAll = () => body().querySelectorAll("figure.diagram").forEach(show);

showAll();
document.addEventListener("banto:morphed", ({ target }) => target.id === "plan-body" && showAll());
