// A button that copies the field it names. Selecting a long link by touch is hard.

for (const button of document.querySelectorAll("button[data-copies]")) {
  const field = document.getElementById(button.dataset.copies);
  button.hidden = false;
  button.addEventListener("click", async () => {
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // A site without HTTPS has no clipboard, but the text is ready for the browser's own Copy.
      button.textContent = "Selected";
    }
  });
}
