// Stepping, playing and scrubbing through a finished record: see replay.py.

import { byId, el, fill, onKeys } from "./dom.js";
import { isFight, showJournal } from "./journal.js";
import { GameScreen } from "./screen.js";
import { tr } from "./words.js";

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** Every scene. A section that a frame leaves alone is shared with the scene before. */
function scenesOf({ frames, values }) {
  let scene = {};
  return frames.map(({ changes }) => {
    scene = { ...scene };
    for (const [name, entries] of Object.entries(changes)) {
      const section = (scene[name] = new Map(scene[name]));
      for (const [key, number] of Object.entries(entries)) {
        if (number === null) section.delete(key);
        else section.set(key, values[number]);
      }
    }
    return scene;
  });
}

class Replay {
  constructor(record) {
    record.settings[0].board = byId("land").innerHTML;
    this.settings = record.frames.map((frame) => record.settings[frame.setting]);
    this.steps = record.frames.map((frame) => frame.step);
    this.scenes = scenesOf(record);
    this.last = this.steps.length - 1;
    this.screen = new GameScreen();
    this.drawTicks();
    this.listen();
    this.show(0);
    this.screen.frameArmies();
    this.obeyAddress();
  }

  course(at) {
    return this.scenes[at].game.get("course");
  }

  startsTurn = (at) => at === 0 || this.course(at).turn !== this.course(at - 1).turn;
  startsPhase = (at) => this.startsTurn(at) || this.course(at).phase !== this.course(at - 1).phase;
  fights = (at) => isFight(this.steps[at]);

  show(wanted) {
    const [at, { screen }] = [Math.max(0, Math.min(this.last, wanted)), this];
    const [setting, step] = [this.settings[at], this.steps[at]];
    if (screen.setting !== setting) screen.install(setting);
    screen.show(this.scenes[at]);
    screen.board.mark([step], at === this.at + 1);
    screen.follow(step);
    showJournal(setting, this.steps.slice(0, at + 1));
    byId("scrub").value = this.at = at;
    fill(byId("count"), `${at} / ${this.last}`);
  }

  /** Go to the order that the address names, as in "replay.html#120". */
  obeyAddress() {
    this.go(Number.parseInt(location.hash.slice(1), 10) || 0);
  }

  go(at) {
    this.pause();
    this.show(at);
  }

  skip(way, isStop) {
    let at = this.at + way;
    while (at > 0 && at < this.last && !isStop(at)) at += way;
    this.go(at);
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    fill(byId("run"), tr("Play"));
  }

  play() {
    this.show(this.at === this.last ? 0 : this.at + 1);
    if (this.at === this.last) return this.pause();
    const wait = (this.fights(this.at) ? 2200 : 650) * byId("speed").value;
    this.timer = setTimeout(() => this.play(), wait);
    fill(byId("run"), tr("Pause"));
  }

  drawTicks() {
    const ticks = this.steps.map((_, at) => {
      const turn = this.startsTurn(at) && el("span.turn", String(this.course(at).turn));
      const tick = turn || (this.fights(at) && el("span.fight"));
      if (tick) tick.style.left = `${(100 * at) / (this.last || 1)}%`;
      return tick;
    });
    fill(byId("ticks"), ticks);
    byId("scrub").max = this.last;
  }

  listen() {
    const step = (way) => (event) => this.skip(way, event.shiftKey ? this.startsPhase : () => true);
    onKeys({
      ArrowLeft: (byId("back").onclick = step(-1)),
      ArrowRight: (byId("forward").onclick = step(1)),
      ArrowUp: () => this.skip(-1, this.fights),
      ArrowDown: (byId("next-fight").onclick = () => this.skip(1, this.fights)),
      PageUp: () => this.skip(-1, this.startsTurn),
      PageDown: () => this.skip(1, this.startsTurn),
      Home: (byId("first").onclick = () => this.go(0)),
      End: (byId("last").onclick = () => this.go(this.last)),
      " ": (byId("run").onclick = () => (this.timer ? this.pause() : this.play())),
    });
    byId("scrub").oninput = (event) => this.go(Number(event.target.value));
    byId("speed").onchange = ({ target }) => void (target.matches(":hover") && target.blur());
    byId("turns").onclick = (event) => {
      const turn = Number(event.target.dataset.turn);
      const at = this.scenes.findIndex((_, found) => this.course(found).turn === turn);
      if (at >= 0) this.go(at);
    };
    byId("journal").onclick = (event) => {
      const item = event.target.closest(".order")?.closest("[data-step]");
      if (item) this.go(Number(item.dataset.step));
    };
    addEventListener("hashchange", () => this.obeyAddress());
  }
}

unpack(JSON.parse(byId("data").textContent).packed).then((record) => {
  new Replay(record);
  document.body.classList.add("replay", "ready");
});
