// The chat follows new messages unless the reader has scrolled up.

const transcript = document.querySelector(".transcript");

if (transcript) {
  let following = true;
  const follow = () => following && transcript.scrollTo(0, transcript.scrollHeight);
  transcript.addEventListener("banto:morphing", () => {
    following = transcript.scrollHeight - transcript.scrollTop - transcript.clientHeight < 60;
  });
  transcript.addEventListener("banto:morphed", follow);
  // On a phone the chat has no height until its pane is chosen.
  document.getElementById("show-chat")?.addEventListener("change", follow);
  document.addEventListener("submit", ({ target }) => {
    if (target.matches(".composer")) transcript.scrollTo(0, transcript.scrollHeight);
  });
  follow();
  if (location.hash.startsWith("#message-")) document.getElementById(location.hash.slice(1))?.scrollIntoView();

  // A message that was begun before a question came is no answer to it.
  let sawQuestion = null;
  document.addEventListener("input", ({ target }) => {
    if (target.id !== "message") return;
    sawQuestion = target.value ? (sawQuestion ?? Boolean(transcript.querySelector("form.question"))) : null;
  });
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.elt.id !== "message-form") return;
    if (sawQuestion === false) detail.parameters.begun_earlier = "1";
    sawQuestion = null;
  });
}

// With one choice allowed, a person's own answer takes the place of the options.
document.addEventListener("input", ({ target }) => {
  if (!target.matches(".question fieldset > .input") || !target.value) return;
  for (const radio of target.parentElement.querySelectorAll("[type=radio]")) radio.checked = false;
});
