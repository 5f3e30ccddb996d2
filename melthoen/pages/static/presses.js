// Guarding a player's presses: none is counted twice, and none is lost to a redraw.

let hasActed = false;
let released = Promise.resolve();

/** Say that a click has changed the game, so that the rest of a double click is dropped. */
export function spendClick() {
  hasActed = true;
}

/** A button that is replaced while it is held down never gets its click. */
export function whenButtonsAreUp() {
  return released;
}

function dropRepeats(event) {
  if (event.detail < 2) hasActed = false;
  else if (hasActed && !event.target.closest("#undo")) event.stopPropagation();
}

function holdRedraws({ target }) {
  if (!target.closest("#desk button")) return;
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => setTimeout(resolve), { once: true });
  });
}

addEventListener("click", dropRepeats, { capture: true });
addEventListener("pointerdown", holdRedraws, { capture: true });
