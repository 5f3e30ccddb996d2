// The map and the panels together. A scene is an object of Maps: see scenes.py.

import { BoardView } from "./board.js";
import { Camera } from "./camera.js";
import { byId, el, fill, onKeys } from "./dom.js";
import { showHands } from "./hands.js";
import { isFight } from "./journal.js";
import { gauge, hexDetails, pointCard, showBriefing, showCourse, showScores } from "./panels.js";

export class GameScreen {
  constructor() {
    this.board = new BoardView();
    this.camera = new Camera(byId("viewport"), byId("sheet"));
    this.onHover = () => {};
    this.onCard = () => {};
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
    this.scene = scene;
    this.board.show(scene);
    showCourse(this.setting, scene.game.get("course"));
    fill(
      byId("gauges"),
      scene.game.get("gauges").map((found) => gauge(this.setting, found)),
    );
    showScores(this.setting, scene);
    showHands(this.setting, scene);
    this.setting.sides.forEach((_, side) => this.showCard(side));
    this.hover(null);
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
    const piece = event.target.closest?.("[data-piece]")?.dataset.piece ?? null;
    const place = this.scene.places.get(piece);
    return { piece, hex: place ? place[0] : this.board.hexAt(this.camera.pointAt(event)) };
  }

  hover(hex, piece = null) {
    if (hex !== null && hex === this.hovered?.hex && piece === this.hovered.piece) return;
    this.hovered = { hex, piece };
    byId("details").hidden = hex === null;
    fill(byId("pointer"), hex !== null && this.board.hexagon(hex, "pointed"));
    if (hex !== null) {
      fill(byId("details"), hexDetails(this.setting, this.scene, hex, piece));
      byId("details").classList.toggle("across", this.board.centre(hex)[0] < this.camera.x - 60);
    }
    this.onHover(hex);
  }

  listen() {
    const { camera } = this;
    byId("viewport").addEventListener("pointermove", (event) => {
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
      if (id) this.onCard(id);
    });
    for (const id of ["viewport", "cards"]) byId(id).onpointerleave = () => this.hover(null);
    const keys = {
      "+": (byId("zoom-in").onclick = () => camera.zoomBy(1.25)),
      "-": (byId("zoom-out").onclick = () => camera.zoomBy(0.8)),
      f: (byId("zoom-armies").onclick = () => {
        this.frameArmies();
        camera.isUsers = true;
      }),
      m: (byId("zoom-map").onclick = () => camera.zoomBy(0)),
      "?": (byId("show-help").onclick = () => this.brief()),
      c: () => byId("screen").classList.toggle("wide"),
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
    showBriefing(this.setting, this.scene);
    byId("help").showModal();
  }
}
