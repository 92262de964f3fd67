// Keeps a page current. A region names the events that outdate it (data-live) and where its fresh
// HTML is (data-src). Events are only hints, so a page with no socket simply polls.

const POLL_MS = 2000;
const loading = new Map(); // path -> whether it must be fetched again afterwards

const pathOf = (region) => region.dataset.src.split("?")[0];
const regions = () => [...document.querySelectorAll("[data-live]")];

async function load(path) {
  if (loading.has(path)) return void loading.set(path, true);
  do {
    loading.set(path, false);
    const region = regions().find((one) => pathOf(one) === path);
    if (!region) break;
    // Without a source of its own, each request would wait behind those of other regions.
    const source = document.body.appendChild(document.createElement("template"));
    source.dataset.quiet = "";
    await htmx.ajax("GET", region.dataset.src, { source, target: source, swap: "morph" }).catch(() => {});
    source.remove();
  } while (loading.get(path));
  loading.delete(path);
}

function refresh(type) {
  for (const region of regions()) {
    if (!type || region.dataset.live.split(" ").includes(type)) load(pathOf(region));
  }
}

function connect(path, poller) {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
  socket.onopen = () => {
    poller = clearInterval(poller);
    document.body.dataset.connected = "";
    refresh();
  };
  socket.onmessage = ({ data }) => refresh(JSON.parse(data).type);
  socket.onclose = ({ code }) => {
    delete document.body.dataset.connected;
    if (code >= 4400) return location.reload(); // access has been taken away
    poller ??= setInterval(() => document.hidden || refresh(), POLL_MS);
    setTimeout(connect, 1000 + Math.random() * 3000, path, poller);
  };
}

document.addEventListener("banto:refresh", () => refresh());
if (document.body.dataset.socket) connect(document.body.dataset.socket);
