// The terminal. Each frame of output is acknowledged once it is drawn, which paces the server.
const element = document.getElementById("terminal");
const terminal = new Terminal({
  fontFamily: getComputedStyle(element).getPropertyValue("--mono"),
  fontSize: 13,
  scrollback: 10_000,
  minimumContrastRatio: 4.5,
  theme: { background: "#121318" },
});
const fit = new FitAddon.FitAddon();
const encoder = new TextEncoder();
const LONGEST_FRAME = 64 * 1024;
let socket;
// Replayed output holds old queries, and answering those would type into the program.
let replaying = 0;

const send = (data) => socket.readyState === WebSocket.OPEN && socket.send(data);

// Everyone sees one size: that of whoever last typed, arrived or resized.
function claimSize() {
  const { cols, rows } = fit.proposeDimensions() ?? {};
  if (!cols || !rows || (cols === terminal.cols && rows === terminal.rows)) return;
  terminal.resize(cols, rows);
  send(`size ${cols} ${rows}`);
}

function receive({ data }) {
  if (typeof data !== "string") {
    const from = socket;
    return terminal.write(new Uint8Array(data), () => {
      replaying = Math.max(0, replaying - data.byteLength);
      if (from === socket) send("ack");
    });
  }
  const event = JSON.parse(data);
  if (event.type === "size") terminal.resize(event.columns, event.rows);
  if (event.type !== "reset") return;
  terminal.write("\x1bc", () => {
    replaying = event.replay;
    claimSize();
  });
}

function connect() {
  socket = new WebSocket(new URL(element.dataset.socket, location.href.replace(/^http/, "ws")));
  socket.binaryType = "arraybuffer";
  socket.onmessage = receive;
  // When access has been taken away, the page's own socket reloads it.
  socket.onclose = ({ code }) => code > 4401 || setTimeout(connect, 2000);
}

terminal.onData((text) => {
  const isReport = text.startsWith("\x1b") && !text.startsWith("\x1b[200~");
  if (replaying && isReport) return;
  if (!isReport) {
    claimSize();
    element.toggleAttribute("data-half-typed", !/[\r\x03]$/.test(text));
  }
  const bytes = encoder.encode(text);
  for (let at = 0; at < bytes.length; at += LONGEST_FRAME) send(bytes.subarray(at, at + LONGEST_FRAME));
});
terminal.attachCustomKeyEventHandler((event) => {
  // Every other key is the program's, so this is the keyboard's way out.
  const isLeaving = event.key === "F6";
  if (isLeaving) document.getElementById("tab-work").focus();
  const isCopying = event.ctrlKey && event.key === "c" && terminal.hasSelection();
  return !(isLeaving || isCopying || (event.ctrlKey && event.key === "v"));
});

terminal.loadAddon(fit);
terminal.open(element);
terminal.textarea.ariaLabel = "Terminal. F6 leaves it.";
connect();
new ResizeObserver(claimSize).observe(element);
terminal.focus();
document.addEventListener("click", ({ target }) => target.closest("#terminal-state button") && terminal.focus());
