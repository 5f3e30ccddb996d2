// What stands round the map: the point cards, the details of a hex, and the briefing.

import { byId, el, fill, flag, picture } from "./dom.js";
import { explained } from "./notes.js";
import { tr } from "./words.js";

const MOST_BOXES = 15;

function strengthBoxes({ strength, full }) {
  const most = Math.max(full ?? 0, strength);
  if (strength === null || !Number.isInteger(most) || most > MOST_BOXES) return null;
  const boxes = Array.from({ length: most }, (_, at) => el(at < strength ? "i" : "i.lost"));
  return el("span.boxes", boxes);
}

function pieceRow(scene, id) {
  const piece = scene.pieces.get(id);
  const state = piece.status === "present" ? piece.state : piece.fate;
  const row = el(
    `button.unit.${piece.status}`,
    picture(scene.counters.get(id), "-29 -29 58 58", "counter"),
    el(
      "div",
      el(
        "div.name",
        { title: scene.types.get(id).title },
        el("b", id),
        " ",
        scene.types.get(id).title,
      ),
      el("div.under", strengthBoxes(piece), state && el("em", state)),
    ),
    el("b.number", piece.strength),
  );
  row.dataset.card = id;
  return el("li", row);
}

export function pieceHeading(scene, id) {
  const { facts } = scene.pieces.get(id);
  return el(
    "div.with-counter.in-hand",
    picture(scene.counters.get(id), "-32 -32 64 68", "counter"),
    el("div", el("b", `${id} ${scene.types.get(id).title}`), el("p.faint", facts.join(", "))),
  );
}

export function pointCard(setting, scene, index) {
  const [side, { gauges, aims }] = [setting.sides[index], scene.sides.get(String(index))];
  const groups = new Map();
  for (const [id, piece] of scene.pieces) {
    if (piece.side === index) groups.set(piece.group, [...(groups.get(piece.group) ?? []), id]);
  }
  const figure = (name, words, about) =>
    explained(el("li.aim", el("span", name), el("span.number", words)), about);
  const figures = [
    aims.map(({ name, about, points }) => figure(name, points, about)),
    gauges.map(({ label, words, about }) => figure(label, words, about)),
  ];
  const pieces = [...groups].map(([group, ids]) => [
    groups.size > 1 && el("li.group", group || tr("Others")),
    ids.map((id) => pieceRow(scene, id)),
  ]);
  return el("section", el("h2", flag(side), el("span", side.name)), el("ul", figures, pieces));
}

export function showScores(setting, scene) {
  const acting = scene.game.get("course").side;
  const rows = setting.sides.map((side, index) => {
    const { score, out } = scene.sides.get(String(index));
    const row = el(
      "div.score",
      { title: side.name },
      flag(side),
      el("span", side.name),
      el("b.number", score),
    );
    row.classList.toggle("acting", index === acting);
    row.classList.toggle("out", out);
    return row;
  });
  fill(byId("scores"), rows);
}

function detail({ title, about = "", facts = [] }, ...more) {
  return el(
    "div",
    el("b", title),
    more,
    about && el("p.faint", about),
    facts.length > 0 &&
      el(
        "ul.facts",
        facts.map((fact) => el("li", fact)),
      ),
  );
}

/** All that is in a hex, with one piece's figures in full. */
export function hexDetails(setting, scene, hex, chosen) {
  const [label, , , opening] = setting.hexes[hex];
  const cards = (scene.hexes.get(String(hex)) ?? opening).map((key) =>
    Object.hasOwn(setting.cards, key) ? { ...setting.cards[key], about: "" } : { title: key },
  );
  cards[0] = { ...cards[0], title: `${label} ${cards[0].title}` };
  const here = [...scene.places].filter(([, place]) => place[0] === hex).map(([id]) => id);
  const pieces = here.map((id) => {
    const [piece, type] = [scene.pieces.get(id), scene.types.get(id)];
    const whole = id === chosen || here.length === 1;
    const card = detail(
      { title: `${id} ${type.title}`, facts: whole ? type.facts : [] },
      el("p.faint", setting.sides[piece.side].name),
      piece.facts.length > 0 && el("p.now", tr("Now: {facts}", { facts: piece.facts.join(", ") })),
    );
    return el(
      "div.with-counter",
      picture(scene.counters.get(id), "-32 -32 64 68", "counter"),
      card,
    );
  });
  return [pieces, cards.map((card) => detail(card))];
}

export function showBriefing(setting) {
  const items = (sentences) => el("ul.aims", sentences.map((words) => el("li", words)));
  const key = setting.key.map(([markup, name]) =>
    el("li", picture(markup, "-42 -42 84 84", "counter"), name),
  );
  fill(
    byId("briefing"),
    el("h2", setting.title),
    setting.story.split("\n\n").map((paragraph) => paragraph && el("p.story", paragraph)),
    setting.mods.length > 0 && el("p.faint", tr("With {mods}.", { mods: setting.mods.join(", ") })),
    el("h3", tr("How to win")),
    items(setting.ways_to_win),
    setting.special_rules.length > 0 && el("h3", tr("Special rules")),
    setting.special_rules.length > 0 && items(setting.special_rules),
    el("h3", tr("Key")),
    el("ul.key", key),
  );
}
