// Keeps a page current. A region names the events that outdate it (data-live) and where its fresh
// HTML is (data-src). Events are only hints, so a page with no socket simply polls.
import { untouch } from "./morph.js";

const POLL_MS = 2000;
const TICK_MS = 10_000; // for regions that also show what no event announces
// After an update a region rests for a multiple of the time it took, which relieves a busy server.
const REST = 3;
const LONGEST_REST_MS = 2000;
const loading = new Map(); // path -> whether it must be fetched again afterwards
const resting = new Map(); // path -> what ends its rest
const awaited = new Set(); // the paths that the person's own action has outdated
const asked = new Map(); // path -> the address to fetch next, instead of the region's own

const pathOf = (region) => region.dataset.src.split("?")[0];
const regions = () => [...document.querySelectorAll("[data-live]")];

async function request(method, url, flags, options) {
  // Without a source of its own, each request would wait behind those of other regions.
  const source = document.body.appendChild(document.createElement("template"));
  Object.assign(source.dataset, flags);
  let isAccepted = false;
  source.addEventListener("htmx:beforeOnLoad", ({ detail }) => (isAccepted = detail.xhr.status < 400));
  await htmx.ajax(method, url, { source, target: source, swap: "morph", ...options }).catch(() => {});
  source.remove();
  return isAccepted;
}

export const post = (url, values) => request("POST", url, {}, { values });

function rest(path, ms) {
  return new Promise((end) => {
    resting.set(path, end);
    setTimeout(end, Math.min(ms, LONGEST_REST_MS));
  });
}

async function load(path, isAwaited) {
  if (isAwaited) {
    awaited.add(path);
    resting.get(path)?.();
  }
  if (loading.has(path)) return void loading.set(path, true);
  do {
    loading.set(path, false);
    const region = regions().find((one) => pathOf(one) === path);
    if (!region) break;
    const url = asked.get(path) ?? region.dataset.src;
    asked.delete(path);
    const [isUpdate, start] = [!awaited.delete(path), performance.now()];
    await request("GET", url, { quiet: "" }, { headers: isUpdate ? { "Banto-Update": "true" } : {} });
    if (isUpdate && !awaited.has(path)) await rest(path, REST * (performance.now() - start));
  } while (loading.get(path));
  loading.delete(path);
}

// Goes through the same queue as updates, so that a slow one cannot undo the person's choice.
export function show(url) {
  asked.set(url.split("?")[0], url);
  load(url.split("?")[0], true);
}

export const refresh = () => regions().forEach((region) => load(pathOf(region), true));

// The server takes updates in turn, so the page's content goes before its header.
function update(type) {
  for (const region of regions().reverse()) {
    if (!type || region.dataset.live.split(" ").includes(type)) load(pathOf(region));
  }
}

// A new password ends the old sign-in a moment before the browser is given the new one.
async function reconnectIfSignedIn(path) {
  if (document.querySelector(".htmx-request")) return void setTimeout(reconnectIfSignedIn, 500, path);
  const { ok } = await fetch(location.href, { redirect: "manual" }).catch(() => ({ ok: true }));
  if (ok) connect(path);
  else location.reload();
}

// The path says when the page was drawn, and the server begins with what has happened since.
function connect(path, poller) {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
  const report = () => socket.readyState === WebSocket.OPEN && socket.send(document.visibilityState);
  document.onvisibilitychange = report;
  socket.onopen = () => {
    report();
    poller = clearInterval(poller);
    document.body.dataset.connected = "";
  };
  socket.onmessage = ({ data }) => {
    const { type } = JSON.parse(data);
    if (type === "role.changed") location.reload();
    else update(["access.changed", "anything.changed"].includes(type) ? null : type);
  };
  socket.onclose = ({ code }) => {
    delete document.body.dataset.connected;
    if (code === 4401) return void setTimeout(reconnectIfSignedIn, 1500, path);
    if (code >= 4400) return location.reload(); // access has been taken away
    poller ??= setInterval(() => document.hidden || update(), POLL_MS);
    setTimeout(connect, 1000 + Math.random() * 3000, path, poller);
  };
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button[data-show]");
  if (button) show(button.dataset.show);
});
document.addEventListener("change", ({ target }) => {
  if (!target.matches("select[data-show]")) return;
  untouch(target);
  show(target.dataset.show + target.value);
});
document.addEventListener("banto:show", ({ detail }) => show(detail.url));
document.addEventListener("banto:refresh", () => refresh());
if (document.body.dataset.socket) connect(document.body.dataset.socket);
setInterval(() => document.hidden || update("tick"), TICK_MS);
addEventListener("online", () => refresh());
