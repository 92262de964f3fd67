// Keeps a page current. A region names the events that outdate it (data-live) and where its fresh
// HTML is (data-src). Events are only hints, so a page with no socket simply polls.
import { untouch } from "./morph.js";

const POLL_MS = 2000;
const TICK_MS = 10_000; // for regions that also show what no event announces
const loading = new Map(); // path -> whether it must be fetched again afterwards

const asked = new Map(); // path -> the address to fetch next, instead of the region's own

const pathOf = (region) => region.dataset.src.split("?")[0];
const regions = () => [...document.querySelectorAll("[data-live]")];

async function request(method, url, flags, values) {
  // Without a source of its own, each request would wait behind those of other regions.
  const source = document.body.appendChild(document.createElement("template"));
  Object.assign(source.dataset, flags);
  let isAccepted = false;
  source.addEventListener("htmx:beforeOnLoad", ({ detail }) => (isAccepted = detail.xhr.status < 400));
  await htmx.ajax(method, url, { source, target: source, swap: "morph", values }).catch(() => {});
  source.remove();
  return isAccepted;
}

export const post = (url, values) => request("POST", url, {}, values);

async function load(path) {
  if (loading.has(path)) return void loading.set(path, true);
  do {
    loading.set(path, false);
    const region = regions().find((one) => pathOf(one) === path);
    if (!region) break;
    const url = asked.get(path) ?? region.dataset.src;
    asked.delete(path);
    await request("GET", url, { quiet: "" });
  } while (loading.get(path));
  loading.delete(path);
}

// Goes through the same queue as updates, so that a slow one cannot undo the person's choice.
export function show(url) {
  asked.set(url.split("?")[0], url);
  load(url.split("?")[0]);
}

export function refresh(type) {
  for (const region of regions()) {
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

function connect(path, poller) {
  const socket = new WebSocket(new URL(path, location.href.replace(/^http/, "ws")));
  const report = () => socket.readyState === WebSocket.OPEN && socket.send(document.visibilityState);
  document.onvisibilitychange = report;
  socket.onopen = () => {
    report();
    poller = clearInterval(poller);
    document.body.dataset.connected = "";
    refresh();
  };
  socket.onmessage = ({ data }) => {
    const { type } = JSON.parse(data);
    if (type === "role.changed") location.reload();
    else refresh(type === "access.changed" ? null : type);
  };
  socket.onclose = ({ code }) => {
    delete document.body.dataset.connected;
    if (code === 4401) return void setTimeout(reconnectIfSignedIn, 1500, path);
    if (code >= 4400) return location.reload(); // access has been taken away
    poller ??= setInterval(() => document.hidden || refresh(), POLL_MS);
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
setInterval(() => document.hidden || refresh("tick"), TICK_MS);
addEventListener("online", () => refresh());
