// Set-up mode: see setup.py.

import { chip, el, menu } from "./dom.js";
import { pieceHeading } from "./panels.js";
import { tr } from "./words.js";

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
    const cancel = () => this.table.unlessUnsaved(["setup"], tr("Drop the set-up"), leave(false));
    this.table.showDesk(
      el("p.hint", this.hint()),
      this.piece && this.pieceForm(),
      el(
        "div.question",
        el("small", tr("New pieces")),
        el(
          "div.chips",
          menu(tr("Side"), sides, this.side, set("side")),
          menu(tr("Unit type"), types, this.type, set("type")),
          chip(tr("Add"), this.adding, {
            id: "add",
            onclick: () => this.take({ adding: !this.adding, piece: null }),
          }),
        ),
      ),
      el(
        "div.chips.last",
        el("button.main", { id: "play-on", onclick: leave(true) }, tr("Play from here")),
        el(
          "button",
          { id: "export", onclick: () => this.table.download("export") },
          tr("Export scenario"),
        ),
        el("button", { id: "discard", onclick: cancel }, tr("Cancel")),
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
    if (this.adding) return tr("Pick a hex for each new piece. Press Add again to stop.");
    if (this.piece) return tr("Pick the hex where {piece} should stand.", { piece: this.piece });
    return tr(
      "Drag any counter anywhere, or pick it to change it. For a piece that is off the map, pick its line on the point card.",
    );
  }

  pieceForm() {
    const { piece } = this;
    const fields = this.table.view.setup.variables.map((variable) => {
      const { name, label, options, labels, values } = variable;
      const value = new Map(values).get(piece);
      const change = (word) => this.edit("change", { piece, variable: name, value: word });
      const control = options.length
        ? menu(
            label,
            options.map((word, at) => [word, labels[at]]),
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
      tr("Remove"),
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
    const label = hex !== null && this.board.label(hex);
    if (!label) this.pickUp(null);
    else if (this.adding) this.edit("add", { type: this.type, side: this.side, hex: label });
    else if (piece && !aiming) this.pickUp(piece === this.piece ? null : piece);
    else if (!this.piece) return false;
    else {
      this.edit("place", { piece: this.piece, hex: label });
      this.piece = null;
    }
    return true;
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
    ArrowLeft: () => this.screen.movePointer([-1, 0]),
    ArrowRight: () => this.screen.movePointer([1, 0]),
    ArrowUp: () => this.screen.movePointer([0, -1]),
    ArrowDown: () => this.screen.movePointer([0, 1]),
    Enter: (event) => this.screen.clickPointed(event),
  };
}
