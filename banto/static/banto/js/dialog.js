// A response that holds #dialog-body opens as a dialog, until its form is accepted or cancelled.
const dialog = document.getElementById("dialog");

dialog.addEventListener("banto:morphed", () => dialog.open || dialog.showModal());
dialog.addEventListener("click", ({ target }) => target.matches("[data-close]") && dialog.close());
dialog.addEventListener("htmx:beforeOnLoad", ({ detail }) => detail.xhr.status < 400 && dialog.close());
// Whatever control led here goes back to showing the truth.
dialog.addEventListener("close", () => document.dispatchEvent(new Event("banto:refresh")));
