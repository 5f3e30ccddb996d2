// The map and the panels together. A scene is an object of Maps: see scenes.py.

import { BoardView } from "./board.js";
import { Camera } from "./camera.js";
import { showCourse, showGauges, showResult } from "./course.js";
import { byId, el, fill, onKeys } from "./dom.js";
import { showHands } from "./hands.js";
import { isFight } from "./journal.js";
import { hideNote } from "./notes.js";
import { hexDetails, pointCard, showBriefing, showScores } from "./panels.js";

export class GameScreen {
  constructor() {
    this.board = new BoardView();
    this.camera = new Camera(byId("viewport"), byId("sheet"));
    this.onHover = () => {};
    this.onCard = () => {};
    /** Is given a click's {piece, hex} and the event. Says whether it has a use for the click. */
    this.onClick = () => false;
    this.listen();
  }

  install(setting) {
    this.setting = setting;
    this.board.install(setting);
    this.camera.size = setting.size;
    this.camera.place();
    this.drawn = [];
    fill(byId("title"), setting.title).title = setting.title;
    fill(
      byId("cards"),
      setting.sides.map(() => el("section")),
    );
  }

  show(scene) {
    const [earlier, course] = [this.scene?.game.get("course"), scene.game.get("course")];
    this.scene = scene;
    this.board.show(scene);
    hideNote();
    showCourse(this.setting, course);
    showGauges(this.setting, scene.game.get("gauges"));
    showResult(this.setting, scene);
    showScores(this.setting, scene);
    showHands(this.setting, scene);
    this.setting.sides.forEach((_, side) => this.showCard(side));
    if (course.side !== earlier?.side) this.scrollToCard(course.side);
    this.hover(null);
  }

  scrollToCard(side) {
    const card = byId("cards").children[side];
    if (card) byId("cards").scrollTop = card.offsetTop;
  }

  /** A card is drawn again only if something on it has changed. */
  showCard(side) {
    const { scene } = this;
    const own = [...scene.pieces].filter(([, piece]) => piece.side === side);
    const counters = own.map(([id]) => scene.counters.get(id));
    const holds = JSON.stringify([own, counters, scene.sides.get(String(side))]);
    if (this.drawn[side] === holds) return;
    this.drawn[side] = holds;
    byId("cards").children[side].replaceWith(pointCard(this.setting, scene, side));
  }

  frameArmies() {
    this.camera.frame([...this.scene.places.values()].map((place) => place.slice(1, 3)));
  }

  follow(step) {
    const points = this.board.pointsOf(step);
    if (isFight(step)) this.camera.approach(points);
    else this.camera.reveal(points);
  }

  /** The piece and the hex under the pointer. A counter may overhang its hex. */
  target(event) {
    const under = document.elementFromPoint(event.clientX, event.clientY);
    const piece = under?.closest("[data-piece]")?.dataset.piece ?? null;
    const place = this.scene.places.get(piece);
    return { piece, hex: place ? place[0] : this.board.hexAt(this.camera.pointAt(event)) };
  }

  hover(hex, piece = null) {
    if (hex !== null && hex === this.hovered?.hex && piece === this.hovered.piece) return;
    this.hovered = { hex, piece };
    byId("details").hidden = hex === null;
    fill(byId("pointer"), hex !== null && this.board.hexagon(hex, "pointed"));
    if (hex !== null) {
      const [x, y] = this.board.centre(hex);
      fill(byId("details"), hexDetails(this.setting, this.scene, hex, piece));
      byId("details").classList.toggle("across", x < this.camera.x - 60);
      byId("details").classList.toggle("above", y > this.camera.y);
    }
    this.onHover(hex);
  }

  /** A tap that does nothing else shows a hex's details, and a second one puts them away. */
  click(event) {
    if (!this.scene) return;
    const target = this.target(event);
    const isUsed = this.onClick(target, event);
    const isShown = target.hex === this.hovered.hex && target.piece === this.hovered.piece;
    if (event.pointerType === "touch")
      this.hover(isUsed || isShown ? null : target.hex, target.piece);
  }

  /** The keyboard's own pointer goes from hex to hex. */
  movePointer(way) {
    const { board, camera } = this;
    const hexes = Object.keys(this.setting.hexes).map(Number);
    const from = this.pointed in this.setting.hexes ? board.centre(this.pointed) : null;
    const next = board.nextFrom(from ?? [camera.x, camera.y], way, hexes);
    this.pointAt(next ?? this.pointed ?? hexes[0]);
  }

  pointAt(hex) {
    const [piece] = [...this.scene.places].find(([, place]) => place[0] === hex) ?? [null];
    this.pointed = hex;
    this.camera.reveal([this.board.centre(hex)]);
    this.hover(hex, piece);
  }

  clickPointed(event) {
    if (!(this.pointed in this.setting.hexes)) return;
    this.pointAt(this.pointed);
    this.onClick(this.hovered, event);
  }

  listen() {
    const { camera } = this;
    camera.onClick = (event) => this.click(event);
    byId("viewport").addEventListener("pointermove", (event) => {
      if (event.pointerType === "touch") return;
      if (!this.scene || event.buttons || event.target.closest(".over")) return this.hover(null);
      const { hex, piece } = this.target(event);
      this.hover(hex, piece);
    });
    const placeOfCard = (event) => {
      const id = event.target.closest("[data-card]")?.dataset.card;
      return [id, this.scene?.places.get(id)];
    };
    byId("cards").addEventListener("pointermove", (event) => {
      const [id, place] = placeOfCard(event);
      this.hover(place ? place[0] : null, id);
    });
    byId("cards").addEventListener("click", (event) => {
      const [id, place] = placeOfCard(event);
      if (place) camera.reveal([place.slice(1, 3)]);
      if (place) this.hover((this.pointed = place[0]), id);
      if (id) this.onCard(id);
    });
    for (const id of ["viewport", "cards"])
      byId(id).onpointerleave = (event) => void (event.pointerType === "touch" || this.hover(null));
    const keys = {
      "+": (byId("zoom-in").onclick = () => camera.zoomBy(1.25)),
      "-": (byId("zoom-out").onclick = () => camera.zoomBy(0.8)),
      f: (byId("zoom-armies").onclick = () => {
        this.frameArmies();
        camera.isUsers = true;
      }),
      m: (byId("zoom-map").onclick = () => camera.zoomBy(0)),
      "?": (byId("show-help").onclick = () => this.brief()),
      c: (byId("show-cards").onclick = () => {
        byId("screen").classList.toggle("swapped");
        this.scrollToCard(this.scene.game.get("course").side);
      }),
      i: () => this.movePointer([0, -1]),
      j: () => this.movePointer([-1, 0]),
      k: () => this.movePointer([0, 1]),
      l: () => this.movePointer([1, 0]),
      o: (event) => this.clickPointed(event),
      w: () => camera.pan(0, -120, true),
      a: () => camera.pan(-120, 0, true),
      s: () => camera.pan(0, 120, true),
      d: () => camera.pan(120, 0, true),
    };
    onKeys({ ...keys, "=": keys["+"] });
    for (const button of document.querySelectorAll("dialog .close")) {
      button.onclick = () => button.closest("dialog").close();
    }
  }

  brief() {
    showBriefing(this.setting);
    byId("help").showModal();
  }
}
