// Set-up mode: see setup.py.

import { chip, el, menu } from "./dom.js";
import { pieceHeading } from "./panels.js";

export class SetUpDesk {
  constructor(table) {
    this.table = table;
    this.screen = table.screen;
    this.board = table.screen.board;
    Object.assign(this, { piece: null, adding: false, type: null, side: null });
  }

  open() {
    const { setting, scene } = this.screen;
    const { types } = this.table.view.setup;
    if (!scene.pieces.has(this.piece)) this.piece = null;
    if (!types.some(([id]) => id === this.type)) this.type = types[0]?.[0];
    if (!setting.sides.some(({ id }) => id === this.side)) this.side = setting.sides[0].id;
    this.board.single("chosen", [this.piece]);
    const sides = setting.sides.map(({ id, name }) => [id, name]);
    const set = (key) => (value) => this.take({ [key]: value, adding: true, piece: null });
    const leave = (keep) => () => this.table.change("play", { keep });
    this.table.showDesk(
      el("p.hint", this.hint()),
      this.piece && this.pieceForm(),
      el(
        "div.question",
        el("small", "New pieces"),
        el(
          "div.chips",
          menu("Side", sides, this.side, set("side")),
          menu("Unit type", types, this.type, set("type")),
          chip("Add", this.adding, {
            id: "add",
            onclick: () => this.take({ adding: !this.adding, piece: null }),
          }),
        ),
      ),
      el(
        "div.chips.last",
        el("button.main", { id: "play-on", onclick: leave(true) }, "Play from here"),
        el(
          "button",
          { id: "export", onclick: () => this.table.download("export") },
          "Export scenario",
        ),
        el("button", { id: "discard", onclick: leave(false) }, "Cancel"),
      ),
    );
  }

  close() {
    this.board.single("chosen", []);
  }

  take(changes) {
    Object.assign(this, changes);
    this.open();
  }

  hint() {
    if (this.adding) return "Click a hex for each new piece. Esc stops.";
    if (this.piece) return `Click the hex where ${this.piece} should stand.`;
    return "Drag any counter anywhere, or click it to change it. For a piece that is off the map, click its line on the point card.";
  }

  pieceForm() {
    const { piece } = this;
    const fields = this.table.view.setup.variables.map(({ name, label, options, values }) => {
      const value = new Map(values).get(piece);
      const change = (word) => this.edit("change", { piece, variable: name, value: word });
      const control = options.length
        ? menu(
            label,
            options.map((word) => [word, word]),
            value,
            change,
          )
        : el("input", {
            type: "text",
            inputMode: "numeric",
            size: 4,
            value,
            onchange: (e) => change(e.target.value.trim()),
          });
      return el("label", el("small", label), control);
    });
    const remove = el(
      "button",
      { id: "remove", title: "(Delete)", onclick: () => this.remove() },
      "Remove",
    );
    return [pieceHeading(this.screen.scene, piece), el("div.chips.fields", fields, remove)];
  }

  edit(edit, details) {
    return this.table.change("edit", { edit, ...details });
  }

  remove() {
    if (this.piece) this.edit("remove", { piece: this.piece });
    this.piece = null;
  }

  pickUp(piece) {
    this.take({ piece, adding: false });
  }

  click({ piece, hex }, { aiming = false } = {}) {
    if (hex === null) return this.pickUp(null);
    const label = this.board.label(hex);
    if (this.adding) return this.edit("add", { type: this.type, side: this.side, hex: label });
    if (piece && !aiming) return this.pickUp(piece === this.piece ? null : piece);
    if (this.piece) this.edit("place", { piece: this.piece, hex: label });
    this.piece = null;
  }

  grab({ piece }) {
    const drop = (hex) => this.click({ piece: null, hex }, { aiming: true });
    return piece && { start: () => this.pickUp(piece), drop };
  }

  hover() {}

  keys = {
    Escape: () => this.pickUp(null),
    Delete: () => this.remove(),
    Backspace: () => this.remove(),
  };
}
