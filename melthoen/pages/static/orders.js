// Making an order by pointing. The page knows no action: it sends its draft, and the server says
// what is asked next and where a click would answer it. See drafts.py.

import { byId, chip, el, fill, menu, shape } from "./dom.js";
import { oddsPanel } from "./odds.js";
import { pieceHeading } from "./panels.js";

const MOST_CHIPS = 16;
const NO_DRAFT = { piece: null, action: null, given: {}, via: [] };

export class OrderDesk {
  constructor(table) {
    this.table = table;
    this.screen = table.screen;
    this.board = table.screen.board;
    this.draft = NO_DRAFT;
    this.offer = null;
  }

  /** After a change of position. A piece that can still act stays in hand. */
  async open() {
    const { piece } = this.draft;
    const offer = piece && this.screen.scene.places.has(piece) && (await this.ask({ piece }, true));
    if (offer?.ready?.includes(piece) && !this.screen.scene.game.get("course").window)
      this.show(offer);
    else await this.ask({});
  }

  close() {
    this.offer = null;
    fill(byId("hints"));
    fill(byId("plans"));
    for (const className of ["ready", "chosen", "spent"]) this.board.single(className, []);
  }

  async ask(draft, unseen = false) {
    const sent = (this.draft = { ...NO_DRAFT, ...draft });
    const { draft: offer, error } = await this.table.ask("draft", sent);
    if (error) this.table.complain("The orders cannot be listed", error);
    if (!offer || sent !== this.draft) return null;
    this.draft = { ...sent, action: offer.action };
    if (unseen) return offer;
    if (sent.piece || sent.action) this.board.mark([], false);
    this.show(offer);
    return offer;
  }

  choose(name, answer, via = []) {
    return this.ask({ ...this.draft, given: { ...this.draft.given, [name]: answer }, via });
  }

  pickUp(piece) {
    const { action } = this.draft;
    const keeps = this.draft.piece === null && this.offer?.ready.includes(piece);
    return this.ask({ piece, action: keeps ? action : null });
  }

  /** A card in the hand answers the open action, or else the first that asks for it. */
  async pickCard(word, side) {
    if (!this.offer || side !== this.screen.scene.game.get("course").side) return;
    const [{ draft }, { actions, action }] = [this, this.offer];
    const usable = actions.filter(({ refusal }) => !refusal).map(({ name }) => name);
    const asking = (offer) => offer?.questions.find((q) => q.options.some((o) => o.word === word));
    let question = action && asking(this.offer);
    for (const name of usable) {
      question ||= asking(await this.ask({ piece: draft.piece, action: name }, true));
    }
    if (!question) this.draft = draft;
    else if (question.group) await this.toggle(question, word);
    else await this.choose(question.name, word);
  }

  give() {
    if (this.offer?.order && !this.offer.refusal)
      this.table.change("order", { order: this.offer.order });
  }

  spotAt({ piece, hex }) {
    const spots = this.offer.spots.filter((spot) => spot.hex === hex);
    return spots.find((spot) => spot.piece === piece) ?? spots[0];
  }

  /** A move that rolls no dice and leaves nothing to choose is made at once, as it can be undone. */
  async aim(spot, { wait = false, via = this.draft.via } = {}) {
    const given = spot.action === this.draft.action ? this.draft.given : {};
    this.draft = { ...this.draft, action: spot.action, given };
    const offer = await this.choose(spot.choice, spot.word, via);
    const open = offer?.questions.some(
      (q) => q.kind !== "route" && !q.actor && q.options.length > 1,
    );
    if (offer && spot.way && !offer.chance && !open && !wait) this.give();
  }

  /** With `aiming`, a counter counts as its hex even if it could be picked up. */
  click(target, { aiming = false, steering = false } = {}) {
    if (!this.offer) return;
    const { piece } = target;
    const spot = this.spotAt(target);
    const group = this.offer.questions.find(
      (q) => q.group && q.options.some((o) => o.word === piece),
    );
    if (group) return this.toggle(group, piece);
    if (spot?.way && steering) return this.steer(spot);
    if (spot && (aiming || !spot.way || !this.offer.ready.includes(piece))) return this.aim(spot);
    if (aiming) return;
    if (piece && piece !== this.draft.piece) return this.pickUp(piece);
    this.ask({});
  }

  steer(spot) {
    const { via } = this.draft;
    const toggled = via.includes(spot.word)
      ? via.filter((word) => word !== spot.word)
      : [...via, spot.word];
    this.choose(spot.choice, "", toggled);
  }

  toggle({ name, answer }, word) {
    this.choose(name, answer.includes(word) ? answer.filter((w) => w !== word) : [...answer, word]);
  }

  /** Dragging a counter picks it up, and dropping it aims at the hex below. */
  grab({ piece }) {
    if (!this.offer?.ready.includes(piece)) return null;
    let picked = null;
    return {
      start: () => (picked = this.draft.piece === piece ? null : this.pickUp(piece)),
      drop: async (hex) => {
        await picked;
        this.click({ piece: null, hex }, { aiming: true });
      },
    };
  }

  hover(hex) {
    const way = this.offer?.spots.find((spot) => spot.hex === hex)?.way;
    byId("hints").querySelector(".trail")?.remove();
    if (way && !this.draft.via.length) byId("hints").append(this.board.trail(way));
  }

  nextPiece(way) {
    const ready = this.offer?.ready.filter((id) => this.screen.scene.places.has(id)) ?? [];
    const at = ready.indexOf(this.draft.piece);
    const piece = ready.at(at < 0 && way < 0 ? -1 : (at + way) % ready.length);
    if (!piece) return;
    this.screen.camera.reveal([this.board.centre(this.screen.scene.places.get(piece)[0])]);
    this.pickUp(piece);
  }

  /** Aim at the nearest marked hex that lies in a direction from the present aim. */
  nextSpot([across, down]) {
    const spots = this.offer?.spots ?? [];
    const aimed = spots.find((spot) => this.isAimedAt(spot));
    const hex = aimed?.hex ?? this.screen.scene.places.get(this.draft.piece)?.[0];
    const [x, y] =
      hex === undefined ? [this.screen.camera.x, this.screen.camera.y] : this.board.centre(hex);
    const effort = (spot) => {
      const [dx, dy] = [this.board.centre(spot.hex)[0] - x, this.board.centre(spot.hex)[1] - y];
      const [ahead, aside] = [dx * across + dy * down, Math.abs(dx * down - dy * across)];
      return ahead > 1 ? ahead + 2 * aside : 1e6 + Math.hypot(dx, dy);
    };
    const others = spots.filter((spot) => spot !== aimed).sort((a, b) => effort(a) - effort(b));
    const [next] = others.filter((spot) => !aimed || effort(spot) < 1e6 || spot.hex === hex);
    if (!next) return;
    this.screen.camera.reveal([this.board.centre(next.hex)]);
    this.aim(next, { wait: true });
  }

  isAimedAt({ action, choice, word }) {
    const { questions } = this.offer;
    return (
      action === this.offer.action && questions.some((q) => q.name === choice && q.answer === word)
    );
  }

  keys = {
    n: () => this.nextPiece(1),
    p: () => this.nextPiece(-1),
    Enter: () => this.give(),
    Escape: () => this.ask({}),
    ArrowLeft: () => this.nextSpot([-1, 0]),
    ArrowRight: () => this.nextSpot([1, 0]),
    ArrowUp: () => this.nextSpot([0, -1]),
    ArrowDown: () => this.nextSpot([0, 1]),
    ...Object.fromEntries([..."123456789"].map((key) => [key, () => this.pressChip(key - 1)])),
  };

  /** One of those of the question that is open, or else one of the actions. */
  pressChip(at) {
    const chips = document.querySelector(".question.open .chips") ?? byId("actions");
    chips?.children[at]?.click();
  }

  show(offer) {
    this.offer = offer;
    this.showOnMap(offer);
    const { scene } = this.screen;
    const actions = offer.actions.map(({ name, label, about, refusal }) =>
      chip(label, name === offer.action, {
        title: refusal ? `Not now: ${refusal}` : about,
        disabled: Boolean(refusal),
        onclick: () => this.ask({ piece: offer.piece, action: name }),
      }),
    );
    const odds = el("div", { id: "odds" });
    const about = offer.actions.find(({ name }) => name === offer.action)?.about;
    this.table.showDesk(
      offer.piece && pieceHeading(scene, offer.piece),
      actions.length > 0 && el("div.chips", { id: "actions" }, actions),
      about && !offer.order && offer.questions.at(-1).kind !== "route" && el("p.faint", about),
      offer.questions.map((question) => this.question(question, offer)),
      offer.order ? this.confirmation(offer) : el("p.hint", this.hint(offer)),
      odds,
    );
    byId("finish").classList.toggle("main", !offer.ready.length && !offer.actions.length);
    if (offer.chance && !offer.refusal) this.showOdds(offer, odds);
  }

  hint({ piece, action, actions, spots, questions, ready }) {
    const asked = questions.at(-1);
    if (asked?.kind === "route") {
      const via = this.draft.via.length ? ` by way of ${this.draft.via.join(", ")}` : "";
      return `Click a lit hex to go there${via}. To join a friend, drag the counter or right-click.`;
    }
    if (action)
      return `Choose the ${asked.label.toLowerCase()}${spots.length || asked.actor ? ", here or on the map" : ""}.`;
    if (actions.some(({ refusal }) => !refusal)) {
      if (spots.length) return "Click a marked enemy, or choose an action.";
      return piece || !ready.length
        ? "Choose an action."
        : "Click one of your pieces, or choose an action.";
    }
    return piece ? `${piece} has nothing to do now.` : "There is nothing more to do in this phase.";
  }

  question({ name, label, kind, group, actor, options, answer }, offer) {
    if ((options.length === 1 && options[0].word === "") || (actor && !group && offer.piece))
      return null;
    if (kind === "route") return null;
    const choose = (word) => (actor && !group ? this.pickUp(word) : this.choose(name, word));
    let control;
    if (kind === "flag") {
      const box = el("input", {
        type: "checkbox",
        checked: answer === "yes",
        disabled: options.length < 2,
      });
      box.onchange = () => choose(box.checked ? "yes" : "");
      return el("label.question", box, ` ${label}`);
    } else if (group || options.length <= (kind === "hex" ? 4 : MOST_CHIPS)) {
      const chips = options.map(({ word, label: words, about = "" }) =>
        chip(words, group ? answer.includes(word) : answer === word, {
          title: about,
          onclick: () => (group ? this.toggle({ name, answer }, word) : choose(word)),
        }),
      );
      control = el("div.chips", chips);
    } else {
      control = menu(
        label,
        options.map((option) => [option.word, option.label]),
        answer,
        choose,
      );
    }
    const about = options.find(({ word }) => word === answer)?.about;
    const row = el("div.question", el("small", label), control, about && el("p.faint", about));
    row.classList.toggle("open", answer === null && kind !== "hex");
    row.dataset.choice = name;
    return row;
  }

  confirmation({ order, refusal, chance }) {
    const properties = {
      id: "give",
      disabled: Boolean(refusal),
      title: "(Enter)",
      onclick: () => this.give(),
    };
    return el(
      "div.confirmation",
      el("div", el("code", order), el("button.main", properties, chance ? "Roll" : "Do it")),
      refusal && el("p.refusal", refusal),
    );
  }

  async showOdds(offer, place) {
    fill(place, el("p.faint", "Working out the odds…"));
    const { odds, error } = await this.table.ask(
      "odds",
      { order: offer.order },
      () => offer === this.offer,
    );
    if (odds || error)
      fill(place, odds ? oddsPanel(this.screen.setting, odds) : el("p.refusal", error));
  }

  showOnMap(offer) {
    const { board, screen } = this;
    const { side, window: pause } = screen.scene.game.get("course");
    const actors = offer.questions.filter((q) => q.actor).flatMap((q) => q.answer ?? []);
    const aimed = offer.spots.find((spot) => this.isAimedAt(spot));
    const hexOf = (id) => screen.scene.places.get(id)?.[0];
    const hints = offer.spots.map((spot) => {
      const kind = spot.way ? "reach" : spot.hostile ? "target" : "spot";
      const steered = this.draft.via.includes(spot.word);
      const cost = spot.way && shape("text", { y: 27 }, steered ? "via" : spot.cost);
      const hint = board.hexagon(
        spot.hex,
        `${kind}${spot === aimed || steered ? " aimed" : ""}`,
        cost,
      );
      hint.dataset.spot = board.label(spot.hex);
      return hint;
    });
    const about = (pause?.hexes ?? []).map((hex) => board.hexagon(hex, "changed"));
    fill(byId("hints"), about, hints);
    const origins = [...new Set(actors.map(hexOf))].filter(
      (hex) => hex !== undefined && hex !== aimed?.hex,
    );
    fill(
      byId("plans"),
      aimed?.way && board.trail(aimed.way),
      aimed && !aimed.way && origins.map((hex) => board.arrow([hex, aimed.hex], "plan")),
    );
    const own = [...screen.scene.pieces]
      .filter(([, piece]) => piece.side === side)
      .map(([id]) => id);
    const choosing = !offer.piece && offer.questions.at(-1)?.actor !== false && !offer.order;
    board.single("ready", choosing || !offer.action ? offer.ready : []);
    board.single("chosen", actors.length ? actors : [offer.piece]);
    board.single("spent", offer.ready.length ? own.filter((id) => !offer.ready.includes(id)) : []);
    if (pause)
      screen.camera.reveal(
        [...pause.hexes, ...offer.spots.map((s) => s.hex)].map((h) => board.centre(h)),
      );
  }
}
