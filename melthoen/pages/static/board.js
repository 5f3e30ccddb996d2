// The map. The land is one picture, and the counters and marks are another above it, so that
// moving a counter does not repaint the land.

import { byId, fill, isCalm, shape } from "./dom.js";

export class BoardView {
  constructor() {
    this.counters = new Map();
    this.opening = new Map();
  }

  install(setting) {
    this.setting = setting;
    byId("land").innerHTML = setting.board;
    byId("land")
      .querySelectorAll("[id^=stack-]")
      .forEach((stack) => stack.remove());
    byId("play").setAttribute("viewBox", `0 0 ${setting.size.join(" ")}`);
    this.opening.clear();
    this.art = new Map();
    this.counters.clear();
    fill(byId("pieces"));
    byId("lines").after(...setting.prizes.map((hex) => this.hexagon(hex, "prize")));
  }

  centre(hex) {
    return this.setting.hexes[hex].slice(1, 3);
  }

  label(hex) {
    return this.setting.hexes[hex][0];
  }

  /** The hex that holds a point, or null off the map. */
  hexAt([x, y]) {
    let [best, least] = [null, 40];
    for (const [hex, [, across, down]] of Object.entries(this.setting.hexes)) {
      const distance = Math.hypot(across - x, down - y);
      if (distance < least) [best, least] = [Number(hex), distance];
    }
    return best;
  }

  /** Of some hexes, the nearest in a direction from a point. One behind it is never chosen. */
  nextFrom([x, y], [across, down], hexes) {
    const effort = (hex) => {
      const [dx, dy] = [this.centre(hex)[0] - x, this.centre(hex)[1] - y];
      const [ahead, aside] = [dx * across + dy * down, dx * down - dy * across];
      return ahead > 1 ? ahead + 2 * Math.abs(aside) : Infinity;
    };
    return hexes.filter((hex) => effort(hex) < Infinity).sort((a, b) => effort(a) - effort(b))[0];
  }

  hexagon(hex, className, ...children) {
    const outline = shape("path", { d: this.setting.hexagon });
    const transform = `translate(${this.centre(hex)})`;
    return shape("g", { class: className, transform }, outline, children);
  }

  show(scene) {
    for (const id of new Set([...this.art.keys(), ...scene.art.keys()])) {
      if (this.art.get(id) === scene.art.get(id)) continue;
      if (!this.opening.has(id)) this.opening.set(id, byId(id).innerHTML);
      byId(id).innerHTML = scene.art.get(id) ?? this.opening.get(id);
    }
    this.art = scene.art;
    this.showCounters(scene);
    this.showStacks(scene);
    this.showLastSeen(scene);
    fill(
      byId("ties"),
      [...scene.ties.values()].map((pair) => this.arrow(pair, "tie")),
    );
  }

  /** A faint counter stands where each piece that is out of sight was last seen. */
  showLastSeen(scene) {
    const ghosts = [...scene.last_seen].map(([id, [, x, y, scale]]) => {
      const ghost = shape("g", { transform: `translate(${x},${y})scale(${0.85 * scale})` });
      ghost.innerHTML = scene.counters.get(id);
      return ghost;
    });
    fill(byId("last-seen"), ghosts);
  }

  /** A wash of the side's colour under small counters tells which of them share a hex. */
  showStacks(scene) {
    const hexes = new Map();
    for (const [id, [hex, , , scale]] of scene.places) {
      if (scale < 0.8) hexes.set(hex, this.setting.sides[scene.pieces.get(id).side].colour);
    }
    const washes = [...hexes].map(([hex, colour]) => {
      const wash = this.hexagon(hex, "stack");
      wash.setAttribute("fill", colour);
      return wash;
    });
    fill(byId("stacks"), washes);
  }

  showCounters(scene) {
    for (const [id, counter] of this.counters) {
      if (scene.places.has(id)) continue;
      counter.element.remove();
      this.counters.delete(id);
    }
    // From the bottom up, so that no banner is hidden, and those that do not fight on top.
    const depth = (id) => scene.pieces.get(id).leader * 1e6 - scene.places.get(id)[2];
    const ids = [...scene.places.keys()].sort((a, b) => depth(a) - depth(b));
    ids.forEach((id, at) => {
      if (!this.counters.has(id)) {
        this.counters.set(id, { element: shape("g", { class: "piece", "data-piece": id }) });
      }
      const [counter, markup] = [this.counters.get(id), scene.counters.get(id)];
      const there = byId("pieces").children[at] ?? null;
      if (there !== counter.element) byId("pieces").insertBefore(counter.element, there);
      if (counter.markup !== markup) counter.element.innerHTML = counter.markup = markup;
      this.put(id, ...scene.places.get(id).slice(1));
    });
  }

  put(id, x, y, scale) {
    this.counters.get(id).element.style.transform = BoardView.transform([x, y], scale);
  }

  static transform([x, y], scale) {
    return `translate(${x}px, ${y}px) scale(${scale})`;
  }

  /** Give some counters a class, and take it from the rest. */
  single(className, ids) {
    for (const [id, { element }] of this.counters) {
      element.classList.toggle(className, ids.includes(id));
    }
  }

  /** Mark what some steps did. With `lively`, the counters walk the ways of the last one. */
  mark(steps, lively) {
    const all = (part) => steps.flatMap((step) => step[part]);
    const lost = new Map();
    for (const [hex, loss] of all("losses")) lost.set(hex, (lost.get(hex) ?? 0) + loss);
    byId("trails").classList.toggle("many", steps.length > 1);
    fill(
      byId("trails"),
      all("changed").map((hex) => this.hexagon(hex, "changed")),
      all("strikes").map(([, hex]) => this.hexagon(hex, "struck")),
      all("trails").map(({ side, way }) => this.trail(way, this.setting.sides[side]?.colour)),
    );
    fill(
      byId("strikes"),
      all("strikes").map((pair) => this.arrow(pair, "strike")),
      [...lost].map(([hex, loss]) => this.burst(hex, `−${loss}`, all("strikes").flat())),
    );
    if (lively && !isCalm()) steps.at(-1)?.trails.forEach((trail) => this.walk(trail));
  }

  walk({ piece, way }) {
    const element = this.counters.get(piece)?.element;
    const stops = way.slice(0, -1).map((hex) => BoardView.transform(this.centre(hex), 1));
    const frames = [...stops, element?.style.transform].map((transform) => ({ transform }));
    element?.animate(frames, { duration: Math.min(450, 90 * way.length), easing: "ease-out" });
  }

  trail(way, colour = "#fff") {
    const points = way.map((hex) => this.centre(hex));
    const [cx, cy] = points[0];
    return shape(
      "g",
      { class: "trail" },
      shape("polyline", { points, class: "edge" }),
      shape("polyline", { points, stroke: colour }),
      shape("circle", { cx, cy, r: 7, fill: colour }),
    );
  }

  arrow([from, to], className) {
    const [[x, y], [toX, toY]] = [this.centre(from), this.centre(to)];
    const turn = (Math.atan2(toY - y, toX - x) * 180) / Math.PI;
    const tip = Math.hypot(toX - x, toY - y) - 19;
    const d = `M22,-4.5H${tip - 15}V-12L${tip},0 ${tip - 15},12V4.5H22Z`;
    return shape("path", { d, class: className, transform: `translate(${x},${y})rotate(${turn})` });
  }

  /** It goes at the corner of the counter that is farthest from the other hexes of the fight. */
  burst(hex, words, fight) {
    const [across, down] = this.centre(hex);
    const others = fight.filter((other) => other !== hex).map((other) => this.centre(other));
    const room = ([x, y]) => Math.min(75, ...others.map(([a, b]) => Math.hypot(a - x, b - y)));
    const corners = [
      [-27, -28],
      [27, -28],
      [29, 24],
      [-33, 22],
    ].map(([x, y]) => [across + x, down + y]);
    const corner = corners.reduce((best, next) => (room(next) > room(best) + 5 ? next : best));
    const points = Array.from({ length: 20 }, (_, at) => {
      const [angle, reach] = [(at * Math.PI) / 10, at % 2 ? 12.5 : 18];
      return [reach * Math.cos(angle), reach * Math.sin(angle)];
    });
    const attributes = { class: "burst", transform: `translate(${corner})` };
    return shape("g", attributes, shape("polygon", { points }), shape("text", { y: 5 }, words));
  }

  /** The points of the map that a step is about. */
  pointsOf(step) {
    const ways = step.trails.map((trail) => trail.way);
    const hexes = [ways, step.strikes, step.losses.map(([hex]) => hex), step.changed].flat(2);
    return hexes.map((hex) => this.centre(hex));
  }
}
