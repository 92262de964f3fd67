// The unread count in the tab's title and, for those who ask, the browser's own notifications.
import { warn } from "./forms.js";
import { recall, remember } from "./storage.js";

const count = document.getElementById("inbox-count");
const choice = document.querySelector("#browser-notifications input");
const key = `notify:${document.body.dataset.user}`;
const title = document.title;
const isWanted = () => Boolean(recall(key)) && globalThis.Notification?.permission === "granted";
let newest = Number(count.dataset.id ?? 0);

function update() {
  document.title = count.hidden ? title : `(${count.textContent}) ${title}`;
  const { id = 0, title: heading, body, url } = count.dataset;
  if (Number(id) > newest && isWanted() && !document.hasFocus()) {
    // The tag makes several open tabs show it once.
    new Notification(heading, { body, tag: `banto-${id}` }).onclick = () => {
      focus();
      location.assign(url);
    };
  }
  newest = Math.max(newest, Number(id));
}
update();
count.addEventListener("banto:morphed", update);

if (choice) {
  choice.checked = isWanted();
  choice.addEventListener("change", async () => {
    if (choice.checked && (await globalThis.Notification?.requestPermission()) !== "granted") {
      choice.checked = false;
      warn(isSecureContext ? "Your browser blocks notifications from banto. Allow them in its site settings." : "Browsers allow notifications only over HTTPS or on localhost.");
    }
    remember(key, choice.checked ? "1" : "");
  });
}
