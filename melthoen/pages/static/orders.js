// Making an order by pointing. The page knows no action: it sends its draft, and the server says
// what is asked next and where a click would answer it. See drafts.py.

import { byId, chip, el, fill, shape } from "./dom.js";
import { oddsPanel } from "./odds.js";
import { pieceHeading } from "./panels.js";
import { questionRow, refusalLine } from "./questions.js";
import { tr, trn } from "./words.js";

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
    fill(byId("area"));
    fill(byId("plans"));
    for (const className of ["ready", "chosen", "spent"]) this.board.single(className, []);
  }

  async ask(draft, unseen = false) {
    const sent = (this.draft = { ...NO_DRAFT, ...draft });
    const { draft: offer, error } = await this.table.ask("draft", sent);
    if (error) this.table.complain(tr("The orders cannot be listed"), error);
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

  /**
   * With `aiming`, a counter counts as its hex, and otherwise a click on one never moves a piece.
   * A finger is less exact than a mouse, so its move waits for a second tap.
   * Gives false for a click that only looks at something.
   */
  click(target, { aiming = false, steering = false, byTouch = false } = {}) {
    if (!this.offer) return false;
    const { piece, hex } = target;
    const { places, pieces, game } = this.screen.scene;
    const spot = this.spotAt(target);
    const isOwn = pieces.get(piece)?.side === game.get("course").side;
    const isTaken = [...places.values()].some((place) => place[0] === hex);
    const group = this.offer.questions.find(
      (q) => q.group && q.options.some((o) => o.word === piece),
    );
    if (group) this.toggle(group, piece);
    else if (spot?.way && steering) this.steer(spot);
    else if (spot?.way && !piece && this.isAimedAt(spot) && !this.offer.chance) this.give();
    else if (spot && (aiming || !spot.way || !isOwn))
      this.aim(spot, { wait: !aiming && (byTouch || isTaken) });
    else if (piece && piece === this.draft.piece) this.ask({});
    else if (isOwn && !aiming && !this.isAimingAtPieces()) this.pickUp(piece);
    else return this.refuse(target);
    return true;
  }

  isAimingAtPieces() {
    const asked = this.offer.questions.at(-1);
    const { pieces, game } = this.screen.scene;
    const isOwn = ({ word }) => pieces.get(word)?.side === game.get("course").side;
    return asked?.kind === "unit" && !asked.actor && !asked.answer && asked.options.some(isOwn);
  }

  /** Say which requirement a click fails. Gives whether it could have been meant as an order. */
  refuse({ piece: target, hex }) {
    const { offer, draft } = this;
    const isMeant = hex !== null && Boolean(draft.action || (draft.piece && target));
    if (hex === null || (draft.piece && !isMeant)) this.ask({});
    else if (isMeant || target) this.explain(offer, { ...draft, target }, hex);
    return isMeant && !target;
  }

  async explain(offer, draft, hex) {
    const { refusals } = await this.table.ask("why_not", { ...draft, hex: this.board.label(hex) });
    if (offer !== this.offer || !refusals) return;
    fill(byId("why"), refusals.map(refusalLine)).scrollIntoView({ block: "nearest" });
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
  nextSpot(way) {
    const spots = this.offer?.spots ?? [];
    const aimed = spots.find((spot) => this.isAimedAt(spot));
    const hex = aimed?.hex ?? this.screen.scene.places.get(this.draft.piece)?.[0];
    const { board, camera } = this.screen;
    const others = spots.filter((spot) => spot !== aimed);
    const from = hex === undefined ? [camera.x, camera.y] : board.centre(hex);
    const hexes = others.map((spot) => spot.hex);
    const ahead = board.nextFrom(from, way, hexes);
    const next =
      others.find((spot) => spot.hex === (ahead ?? hex)) ?? (aimed ? undefined : others[0]);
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
    Enter: (event) => event.repeat || this.give(),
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
    const possible = offer.actions.filter(({ refusal }) => !refusal);
    const actions = possible.map(({ name, label, about }) =>
      chip(label, name === offer.action, {
        title: about,
        onclick: () => this.ask({ piece: offer.piece, action: name }),
      }),
    );
    const odds = el("div", { id: "odds" });
    const about = possible.find(({ name }) => name === offer.action)?.about;
    const isRoute = offer.questions.some(({ kind }) => kind === "route");
    this.table.showDesk(
      offer.piece && this.inHand(offer.piece),
      actions.length > 0 && el("div.chips", { id: "actions" }, actions),
      about && !offer.order && !isRoute && el("p.faint", about),
      offer.questions.map((question) => this.question(question, offer)),
      offer.order ? this.confirmation(offer) : el("p.hint", this.hint(offer)),
      el("div", { id: "why", role: "status" }),
      odds,
      !offer.order && this.refused(offer, !possible.length),
    );
    byId("finish").classList.toggle("main", !offer.ready.length && !offer.actions.length);
    if (offer.order && !offer.refusal && (offer.chance || !isRoute)) this.showOdds(offer, odds);
  }

  inHand(piece) {
    const heading = pieceHeading(this.screen.scene, piece);
    const drop = { id: "put-down", title: "(Esc)", onclick: () => this.ask({}) };
    heading.append(el("button", drop, tr("Put down")));
    return heading;
  }

  refused({ actions }, open) {
    const lines = actions.filter((a) => a.refusal).map((a) => refusalLine([a.label, a.refusal]));
    const heading = trn("{n} action is not possible", "{n} actions are not possible", lines.length);
    return (
      lines.length > 0 && el("details.fold", { id: "refused", open }, el("summary", heading), lines)
    );
  }

  hint({ piece, action, actions, spots, questions, ready }) {
    const asked = questions.at(-1);
    if (asked?.kind === "route") {
      return this.draft.via.length
        ? tr("Pick a lit hex to go there by way of {hexes}.", { hexes: this.draft.via.join(", ") })
        : tr("Pick a lit hex to go there. To join a friend, drag the counter.");
    }
    if (action) {
      const choice = asked.label.toLowerCase();
      return spots.length || asked.actor
        ? tr("Choose the {choice}, here or on the map.", { choice })
        : tr("Choose the {choice}.", { choice });
    }
    if (actions.some(({ refusal }) => !refusal)) {
      if (!piece && ready.length) return tr("Pick one of the pieces that glow, or an action.");
      return spots.length ? tr("Pick a marked enemy, or an action.") : tr("Choose an action.");
    }
    return piece
      ? tr("{piece} has nothing to do now.", { piece })
      : tr("There is nothing more to do in this phase.");
  }

  question(question, offer) {
    const { name, kind, group, actor, options } = question;
    const isEmpty = options.length === 1 && options[0].word === "";
    if (isEmpty || kind === "route" || (actor && !group && offer.piece)) return null;
    return questionRow(question, (word) => {
      if (group) this.toggle(question, word);
      else if (actor) this.pickUp(word);
      else this.choose(name, word);
    });
  }

  confirmation({ order, refusal, chance }) {
    const properties = {
      id: "give",
      disabled: Boolean(refusal),
      title: "(Enter)",
      onclick: () => this.give(),
    };
    const button = el("button.main", properties, chance ? tr("Roll") : tr("Do it"));
    return el(
      "div.confirmation",
      el("div", el("code", order), button),
      refusal && refusalLine(["", refusal]),
    );
  }

  async showOdds(offer, place) {
    const isWanted = () => offer === this.offer;
    fill(place, offer.chance && el("p.faint", tr("Working out the odds…")));
    const { odds, error } = await this.table.ask("odds", { order: offer.order }, isWanted);
    if (error) fill(place, refusalLine(["", error]));
    if (!odds || !isWanted()) return;
    fill(place, oddsPanel(this.screen.setting, odds, offer.chance));
    fill(
      byId("area"),
      odds.area.map((hex) => this.board.hexagon(hex, "covered")),
    );
    (place.querySelector(".odds > table") ?? byId("give")).scrollIntoView({ block: "nearest" });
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
      const cost = spot.way && shape("text", { y: 27 }, steered ? tr("via") : spot.cost);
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
    fill(byId("area"));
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
    const centres = (hexes) => hexes.filter((h) => h !== undefined).map((h) => board.centre(h));
    const spots = centres(offer.spots.map((spot) => spot.hex));
    const scene = [...centres([hexOf(offer.piece), ...(pause?.hexes ?? [])]), ...spots];
    if (spots.length) screen.camera.closeIn(scene);
    if (pause) screen.camera.reveal(scene);
  }
}
