// Runs inside the sandboxed frame: takes a diagram's source, and answers with a standalone SVG.

let count = 0;

addEventListener("message", async ({ source, data: { text, dark } }) => {
  if (source !== parent) return;
  try {
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      suppressErrorRendering: true,
      htmlLabels: false,
      theme: dark ? "dark" : "neutral",
    });
    const { svg } = await mermaid.render(`diagram-${count++}`, text);
    const root = new DOMParser().parseFromString(svg, "text/html").querySelector("svg");
    const { width, height } = root.viewBox.baseVal;
    root.setAttribute("width", width);
    root.setAttribute("height", height);
    parent.postMessage({ text, svg: new XMLSerializer().serializeToString(root) }, "*");
  } catch (error) {
    parent.postMessage({ text, error: String(error.message).split("\n")[0].slice(0, 200) || "Unknown error." }, "*");
  }
});
