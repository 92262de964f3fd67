// An image that is pasted, dropped or chosen is uploaded, and its markdown put in the field.
import { OFFLINE, warn } from "./forms.js";

const { "X-CSRFToken": token } = JSON.parse(document.body.getAttribute("hx-headers"));
const WAITING = /!\[Uploading \d+…\]\(\)/;
let uploads = 0;

function write(field, text, start, end) {
  field.setRangeText(text, start, end, start === field.selectionStart ? "end" : "preserve");
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

async function upload(field, file) {
  const marker = `![Uploading ${++uploads}…]()`;
  write(field, `${marker}\n`, field.selectionStart, field.selectionEnd);
  const body = new FormData();
  body.append("file", file);
  const { markdown = "", detail } = await fetch(`${document.body.dataset.project}/attachments`, {
    method: "POST",
    body,
    headers: { "X-CSRFToken": token },
  }).then((response) => response.json()).catch(() => ({ detail: OFFLINE }));
  const at = field.value.indexOf(marker);
  if (at >= 0) write(field, markdown, at, at + marker.length);
  if (detail) warn(`${file.name}: ${detail}`, field);
}

function take(event, { files, types }) {
  // A spreadsheet puts a picture of its cells beside their text.
  const hasText = event.type === "paste" && types.includes("text/plain") && types.includes("text/html");
  if (!files.length || hasText || !event.target.matches?.("[data-rich]")) return;
  event.preventDefault();
  for (const file of files) upload(event.target, file);
}
document.addEventListener("paste", (event) => take(event, event.clipboardData));
document.addEventListener("drop", (event) => take(event, event.dataTransfer));

document.addEventListener("click", ({ target }) => {
  const field = document.getElementById(target.closest("[data-attach]")?.dataset.attach);
  if (!field) return;
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true, accept: "image/png,image/jpeg,image/gif,image/webp" });
  chooser.onchange = () => [...chooser.files].forEach((file) => upload(field, file));
  chooser.click();
});

document.addEventListener("htmx:confirm", (event) => {
  const { elt, triggeringEvent } = event.detail;
  if (triggeringEvent?.type !== "submit" || !uploads) return;
  if (![...elt.querySelectorAll("[data-rich]")].some((field) => WAITING.test(field.value))) return;
  event.preventDefault();
  warn("An image is still uploading. Try again in a moment.", elt);
});
