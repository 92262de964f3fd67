// Shows each <time> in the reader's zone, or as "3s ago" if it has data-ago.

const UNITS = [["d", 86400], ["h", 3600], ["m", 60], ["s", 1]];
// Made at first need: the first one takes a browser longer than all of banto's other scripts.
let timeOnly, withDate;

function clock(moment) {
  timeOnly ??= new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
  withDate ??= new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (moment.toDateString() === new Date().toDateString() ? timeOnly : withDate).format(moment);
}

function ago(moment) {
  const seconds = Math.max(1, (Date.now() - moment) / 1000);
  const [unit, size] = UNITS.find(([, size]) => seconds >= size);
  return `${Math.floor(seconds / size)}${unit} ago`;
}

function show(root, selector) {
  for (const time of root.querySelectorAll(selector)) {
    const moment = new Date(time.dateTime);
    const text = "ago" in time.dataset ? ago(moment) : clock(moment);
    if (time.textContent !== text) time.textContent = text;
  }
}

export const showTimes = (root) => show(root, "time[datetime]");

showTimes(document);
for (const name of ["banto:morphed", "htmx:load"]) {
  document.addEventListener(name, ({ target }) => showTimes(target));
}
setInterval(() => show(document, "time[data-ago]"), 1000);

// For what the server groups by day.
setTimeout(() => {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  document.cookie = `banto_zone=${encodeURIComponent(timeZone)}; path=/; max-age=31536000; samesite=lax`;
}, 300);
