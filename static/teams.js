// Copying a secret link.

import { on } from "./elements.js";

on("click", "[data-copy]", async (button) => {
  const field = /** @type {HTMLInputElement} */ (button.previousElementSibling);
  // The clipboard is closed to pages that are not secure. There, the link is left selected.
  field.select();
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(field.value);
  button.textContent = "Copied";
});
