// Each side's hands of cards, under the scores. See hands.py.

import { byId, el, fill, flag, picture } from "./dom.js";
import { explained } from "./notes.js";

const MOST_BACKS = 8;

function faceUp({ id, name, about, count, colour, ink, art, letters }, side) {
  const face = el("span.face", art ? picture(art, "0 0 100 100", "sign") : letters);
  Object.assign(face.style, { background: colour, color: ink });
  const words = el("div", el("b", name, count > 1 && ` × ${count}`), el("small", about));
  const row = explained(el("li.held", face, words), about);
  Object.assign(row.dataset, { held: id, side });
  return row;
}

function faceDown(count, { colour }) {
  const backs = Array.from({ length: Math.min(count, MOST_BACKS) }, () => el("i.back"));
  for (const back of backs) back.style.backgroundColor = colour;
  return el("span.backs", backs, el("b.number", count));
}

export function showHands(setting, scene) {
  const sections = setting.sides.map((side, index) =>
    scene.sides.get(String(index)).hands.map(({ label, cards, face_down: unknown }) => {
      const backs = unknown > 0 && faceDown(unknown, side);
      const heading = el("h3", { title: side.name }, flag(side), el("span", label), backs);
      const rows = cards.map((card) => faceUp(card, index));
      return el("section", heading, el("ul", rows));
    }),
  );
  fill(byId("hands"), sections);
}
