// Keeps the preview up to date, without moving the page.

import { element } from "./elements.js";

export function startPreview(form, editor) {
  const preview = document.getElementById("preview");
  const note = document.getElementById("preview-note");
  const frame = preview.parentElement;
  const refresh = () => htmx.trigger(preview, "stale");
  const giveUp = () => {
    const words = "The preview can’t be brought up to date just now.";
    note.replaceChildren(element("p", { className: "unfinished" }, words));
  };

  form.elements.preview.hidden = true;
  // At the foot of a page, anything that shrinks drags the rest down. So it only grows.
  frame.addEventListener("htmx:beforeSwap", ({ detail }) => {
    frame.style.minHeight = `${frame.offsetHeight}px`;
    if (detail.isError) giveUp();
    detail.isError = false;
  });
  frame.addEventListener("htmx:sendError", giveUp);
  frame.addEventListener("htmx:afterSwap", (event) => {
    if (event.target === preview) note.replaceChildren();
  });
  form.addEventListener("input", refresh);
  if (editor.text && !preview.hasChildNodes()) refresh();
}
