// Where the game stands: whose decision it is, the turn track, the gauges and the result.

import { byId, el, fill, flag, picture, shape } from "./dom.js";
import { explained } from "./notes.js";
import { tr } from "./words.js";

const TURNS_SHOWN = 20;

export function showCourse(setting, course) {
  showDecider(setting, course);
  showTurns(course);
  showPhases(setting, course);
  byId("verdict").hidden = !course.verdict;
  fill(byId("verdict"), course.verdict, course.ending && el("small", course.ending));
}

function showDecider(setting, { side, turn, last, phase, window: pause, verdict }) {
  const { name } = pause ?? setting.phases.find(({ id }) => id === phase);
  const when = turn ? tr("Turn {turn} of {last}", { turn, last }) : tr("Before turn 1");
  const acting = setting.sides[side];
  const who = acting ? tr("{side} to decide", { side: acting.name }) : verdict;
  const words = el("div", el("b", who), el("small", acting ? `${when} · ${name}` : when));
  if (words.textContent !== byId("decider").textContent)
    fill(byId("decider"), acting && flag(acting), words);
}

const stage = (at, now, verdict) => (at < now || verdict ? "li.past" : at === now ? "li.now" : "li");

function showTurns({ turn, last, verdict }) {
  const first = Math.max(1, Math.min(turn - TURNS_SHOWN / 2, last - TURNS_SHOWN + 1));
  const count = Math.max(0, Math.min(TURNS_SHOWN, last));
  const turns = Array.from({ length: count }, (_, at) => first + at).map((number) => {
    const box = el(number > turn ? "li" : stage(number, turn, verdict), String(number));
    box.dataset.turn = number;
    return box;
  });
  fill(byId("turns"), el("li.heading", tr("Turn")), turns);
}

/** A side's flag stands once before each run of its phases. */
function showPhases(setting, { turn, phase, verdict }) {
  const phases = setting.phases.filter((found) => found.once === (turn === 0));
  const now = phases.findIndex((found) => found.id === phase);
  const chips = phases.map(({ name, player }, at) => {
    const side = setting.sides[player - 1];
    const isFirst = side && phases[at - 1]?.player !== player;
    const title = side ? `${name}: ${side.name}` : name;
    return el(stage(at, now, verdict), { title }, isFirst && flag(side), el("span", name));
  });
  fill(byId("phases"), chips);
}

function rose(directions, angle) {
  const names = directions.map(([name, degrees]) => {
    const [x, y] = [Math.cos, Math.sin].map((part) => 25 * part((degrees * Math.PI) / 180));
    return shape("text", { x, y: y + 3, class: degrees === angle ? "now" : "" }, name);
  });
  const turned = (d, degrees, className) =>
    shape("path", { d, transform: `rotate(${degrees})`, class: className });
  return shape(
    "svg",
    { viewBox: "-33 -31 66 62", class: "rose", "aria-hidden": "true" },
    shape("circle", { r: 17 }),
    directions.map(([, degrees]) => turned("M0,0L5,-3 17,0 5,3Z", degrees, "point")),
    turned("M19,0L6,-8V-2.5H-15L-12,0-15,2.5H6V8Z", angle, "needle"),
    names,
  );
}

export function showGauges(setting, gauges) {
  const gauge = ({ label, words, about, angle, art, on }) => {
    const sign =
      angle === undefined
        ? art && picture(art, "0 0 100 100", "sign")
        : rose(setting.directions, angle);
    const reading = on ? el("b", label || words) : [el("small", label), el("b", words)];
    return explained(el(`div.gauge${on ? ".on" : ""}`, sign, el("div", reading)), about);
  };
  fill(byId("gauges"), gauges.map(gauge));
}

/** Each side's final score, line by line: see result.py. */
export function showResult(setting, scene) {
  const tables = scene.game.get("result").map((lines, index) => {
    const side = setting.sides[index];
    const rows = lines.map(({ name, about, working, points }) =>
      el(
        "tr",
        explained(el("td", name), about),
        el("td.number.faint", working !== points && working),
        el("td.number", points),
      ),
    );
    const total = el("th.number", scene.sides.get(String(index)).score);
    return el("table", el("tr", el("th", { colSpan: 2 }, flag(side), " ", side.name), total), rows);
  });
  fill(byId("result"), el("h2", tr("The score")), tables).hidden = !tables.length;
}
