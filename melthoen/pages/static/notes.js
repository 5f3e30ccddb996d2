// Explanations that a mouse gets by pointing, a finger by tapping and a keyboard by tabbing.

import { byId, fill } from "./dom.js";

const MARGIN = 6;

export function explained(element, words) {
  if (!words) return element;
  element.classList.add("explained");
  return Object.assign(element, { title: words, tabIndex: 0 });
}

function showNote(element) {
  const note = fill(byId("note"), element.title);
  note.hidden = false;
  const [{ left, top, bottom }, { width, height }] = [element, note].map((one) =>
    one.getBoundingClientRect(),
  );
  const fitsBelow = bottom + height + MARGIN < innerHeight;
  note.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  note.style.top = `${fitsBelow ? bottom + 2 : top - height - 2}px`;
}

export function hideNote() {
  byId("note").hidden = true;
}

document.addEventListener("focusin", ({ target }) => {
  if (target.matches(".explained")) requestAnimationFrame(() => showNote(target));
});
document.addEventListener("focusout", hideNote);
document.addEventListener("keydown", ({ key }) => key === "Escape" && hideNote());
