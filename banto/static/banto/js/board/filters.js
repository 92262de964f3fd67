// The filters live in the address, so a view can be reloaded, shared and gone back to.
import { show } from "../live.js";
import { untouch } from "../morph.js";

const form = document.getElementById("filters");
let typing;

function apply() {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value)).toString();
  const url = location.pathname + (query && `?${query}`);
  history.replaceState(null, "", url);
  show(url);
}

form.addEventListener("input", ({ target }) => {
  // Once the server has the choice, it may redraw the list of labels.
  if (target.name === "label") form.addEventListener("banto:morphing", () => untouch(target), { once: true });
  clearTimeout(typing);
  typing = setTimeout(apply, target.type === "search" ? 200 : 0);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  apply();
});
