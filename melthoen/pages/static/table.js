// The play table. The engine holds the game; the page shows its latest view. See requests.py.

import { CampaignStory } from "./campaign.js";
import { byId, el, fill, flag, menu, onKeys, refill } from "./dom.js";
import { isFight, showJournal } from "./journal.js";
import { OrderDesk } from "./orders.js";
import { spendClick, whenButtonsAreUp } from "./presses.js";
import { ProblemPanel } from "./problems.js";
import { GameScreen } from "./screen.js";
import { SetUpDesk } from "./setup.js";
import { playerName, tr } from "./words.js";

const LOOK_EVERY = 400;
const BOT_PAUSE = { move: 450, fight: 1800 };

export class PlayTable {
  /** `send(command, request)` gives the engine's answer, wherever the engine runs. */
  constructor(send) {
    this.send = send;
    this.screen = new GameScreen();
    this.problems = new ProblemPanel(() => this.restart());
    this.orders = new OrderDesk(this);
    this.setUp = new SetUpDesk(this);
    /** The one of those two that is in use. While a bot plays there is none. */
    this.desk = null;
    this.view = null;
    this.queue = Promise.resolve();
    this.waiting = 0;
    this.listen();
    this.look();
  }

  /**
   * Requests go one at a time. One that is no longer `wanted` when its turn comes is dropped.
   * An order is about the position that the player saw, but edits of a set-up follow each other.
   */
  ask(command, details = {}, wanted = () => true) {
    const seen = this.view;
    const count = (more) => {
      this.waiting += command === "look" ? 0 : more;
      document.body.classList.toggle("busy", this.waiting > 0);
    };
    count(1);
    const send = async () => {
      const version = (seen?.setup && this.view.setup ? this.view : seen)?.version;
      const answer = wanted() ? await this.post(command, { ...details, version }) : {};
      if (answer.view) await whenButtonsAreUp();
      if (answer.view && answer.view.version !== this.view?.version) this.take(answer.view);
      return answer;
    };
    const answer = this.queue.then(send).finally(() => setTimeout(() => count(-1)));
    this.queue = answer.catch(() => {});
    return answer;
  }

  post(command, details) {
    return this.send(command, { ...details, setting: this.view?.setting_number });
  }

  async look() {
    const { closed, error } = await this.ask("look");
    if (closed) this.complain(tr("The table has closed"), error);
    else if (this.wasClosed) this.problems.show(this.view);
    this.wasClosed = closed;
    setTimeout(() => this.look(), closed ? 5 * LOOK_EVERY : LOOK_EVERY);
  }

  async change(command, details) {
    if (command !== "bot") spendClick();
    const { error, stale } = await this.ask(command, details);
    if (error) this.complain(tr("Nothing has changed"), error);
    return !error && !stale;
  }

  async download(command) {
    const { name, text, problems, error } = await this.ask(command);
    if (error) this.complain(tr("No file could be made"), error);
    if (!text) return false;
    const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    el("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
    fill(byId("news"), tr("{name} is among your downloads.", { name }));
    if (problems)
      this.complain(tr("{name} needs mending before it can be played", { name }), problems);
    return true;
  }

  complain(heading, words) {
    this.problems.complain(heading, words);
  }

  /** Do something that would lose the "game" or the "setup". If that is unsaved, ask first. */
  async unlessUnsaved(atRisk, label, deed) {
    clearTimeout(this.botTimer);
    const { unsaved = atRisk, stale } = await this.ask("unsaved");
    if (stale) return this.unlessUnsaved(atRisk, label, deed);
    const lost = unsaved.filter((part) => atRisk.includes(part));
    const [dialog, saves] = [byId("sure"), { game: "save", setup: "export" }];
    if (!lost.length) return deed().finally(() => this.promptBot());
    for (const part of Object.keys(saves)) byId(`unsaved-${part}`).hidden = !lost.includes(part);
    const leave = (kept) => async () => {
      dialog.close();
      for (const part of kept) if (!(await this.download(saves[part]))) return;
      await deed();
    };
    fill(byId("leave"), label).onclick = leave([]);
    byId("save-first").onclick = leave(lost);
    dialog.onclose = () => this.promptBot();
    dialog.showModal();
  }

  restart() {
    this.unlessUnsaved(["game", "setup"], tr("Start a new game"), () => this.change("restart"));
  }

  take(view) {
    const [earlier, { screen }] = [this.view, this];
    const sections = Object.entries(view.scene).map(([name, entries]) => [
      name,
      new Map(entries.map(([key, value]) => [String(key), value])),
    ]);
    this.view = view;
    this.desk?.close();
    if (view.setting) screen.install(view.setting);
    screen.show(Object.fromEntries(sections));
    document.title = `${screen.setting.title}: Melthoen`;
    if (!earlier || view.game_number !== earlier.game_number) screen.frameArmies();
    this.showSteps(view.orders === earlier?.orders + 1);
    this.problems.show(view);
    this.showButtons();
    if (view.campaign) (this.story ??= new CampaignStory(this)).show(view);
    const { side } = screen.scene.game.get("course");
    const isWaiting = side === null || view.bot_to_move || view.pass_to !== null;
    this.desk = view.setup ? this.setUp : isWaiting ? null : this.orders;
    if (earlier && earlier.pass_to !== null && view.pass_to === null) screen.frameArmies();
    if (this.desk) this.desk.open();
    else if (view.pass_to !== null) this.offerScreen();
    else if (side === null && this.story) this.showDesk(this.story.wayOn());
    else if (side === null) this.showDesk(el("p.hint", tr("Take the replay, or start a new game.")));
    else this.showDesk(el("button", { id: "hurry", onclick: () => this.hurry() }, tr("Hurry")));
    this.hurried &&= view.bot_to_move;
    this.promptBot();
    document.body.classList.add("ready");
  }

  /** The last player sees how their order went. Then a curtain covers the page for the next. */
  offerScreen() {
    const side = this.screen.setting.sides[this.view.pass_to];
    const cover = () => {
      fill(byId("next-player"), flag(side), el("span", tr("Pass the screen to {side}", { side: side.name })));
      byId("curtain").showModal();
    };
    this.showDesk(el("button.main", { id: "pass-screen", onclick: cover }, tr("Pass the screen")));
  }

  async takeScreen() {
    await this.change("pass_screen");
    byId("curtain").close();
  }

  /** When the bot has finished, all that it did stays marked until a piece is picked up. */
  showSteps(isNew) {
    const { steps, players, bot_to_move: botToMove, setup } = this.view;
    const { board, setting } = this.screen;
    const mine = steps.findLastIndex((step) => players[step.side] === "human");
    board.mark(
      setup ? [] : steps.slice(botToMove ? -1 : Math.min(mine + 1, steps.length - 1)),
      isNew,
    );
    if (isNew) this.screen.follow(steps.at(-1));
    showJournal(setting, steps);
  }

  showButtons() {
    const { plain, can_undo: canUndo, setup, news, hides } = this.view;
    const ending = plain.includes("pass") ? tr("Pass") : tr("End phase");
    fill(byId("finish"), ending).disabled = !plain.length;
    byId("finish").classList.remove("main");
    byId("undo").disabled = !canUndo;
    for (const id of ["set-up", "save", "get-replay", "typed"]) byId(id).disabled = Boolean(setup);
    byId("set-up").disabled ||= hides;
    fill(byId("news"), news).title = news;
  }

  showDesk(...parts) {
    const { setting, scene } = this.screen;
    const { side, phase, window: pause, verdict } = scene.game.get("course");
    const name = pause?.name ?? setting.phases.find(({ id }) => id === phase).name;
    const player = this.view.players[side];
    let heading = [verdict];
    if (this.view.setup) heading = [tr("Set-up")];
    else if (side !== null) {
      const who = setting.sides[side].name;
      const bot = playerName(player);
      const played = player === "human" ? who : tr("{side} ({bot} bot)", { side: who, bot });
      heading = [flag(setting.sides[side]), el("span", name, el("small", played))];
    }
    const about = !this.view.setup && pause?.about;
    refill(byId("desk"), el("h2", heading), about && el("p", about), parts);
  }

  hurry() {
    this.hurried = this.view.bot_to_move;
    this.promptBot();
  }

  promptBot() {
    clearTimeout(this.botTimer);
    if (!this.view.bot_to_move || byId("sure").open || this.story?.dialog.open) return;
    const last = this.view.steps.at(-1);
    const pause = isFight(last) ? BOT_PAUSE.fight : last.order === "end" ? 100 : BOT_PAUSE.move;
    this.botTimer = setTimeout(() => this.change("bot"), this.hurried ? 0 : pause);
  }

  /** Carries a counter along under the pointer, if the desk has a use for that. */
  grab(event) {
    const { board, camera, scene } = this.screen;
    const target = this.screen.target(event);
    const handler = this.desk?.grab(target);
    if (!handler) return null;
    let started = false;
    return {
      move: (moved) => {
        if (!started) handler.start();
        started = true;
        if (board.counters.has(target.piece)) board.put(target.piece, ...camera.pointAt(moved), 1);
      },
      drop: (dropped) => {
        board.showCounters(this.screen.scene);
        if (scene === this.screen.scene) handler.drop(board.hexAt(camera.pointAt(dropped)));
      },
    };
  }

  choosePlayers() {
    const { bots, players } = this.view;
    const seats = this.screen.setting.sides.map((side, at) => {
      const seat = (name) => this.change("seat", { players: this.view.players.with(at, name) });
      const control = menu(
        side.name,
        bots.map((name) => [name, playerName(name)]),
        players[at],
        seat,
      );
      return el("label.seat", flag(side), el("span", side.name), control);
    });
    fill(byId("seats"), seats);
    byId("players").showModal();
  }

  async load(file) {
    if (!file) return;
    const details = { name: file.name, text: await file.text() };
    byId("file").value = "";
    const label = tr("Load {name}", { name: file.name });
    await this.unlessUnsaved(["game", "setup"], label, () => this.change("load", details));
  }

  async typed(event) {
    if (event.key === "Escape") event.target.blur();
    if (event.key !== "Enter" || !event.target.value.trim()) return;
    if (await this.change("order", { order: event.target.value })) event.target.value = "";
  }

  /** On a narrow page the point cards cover the desk. */
  revealDesk() {
    if (!this.desk || byId("right").offsetParent) return;
    byId("show-cards").click();
    this.screen.hover(null);
  }

  /** Only a narrow page folds its menu away. */
  showMenu(isOpen) {
    byId("menu").classList.toggle("open", isOpen);
    byId("show-menu").setAttribute("aria-expanded", isOpen);
  }

  listen() {
    const { screen } = this;
    screen.onClick = (target, { shiftKey, pointerType }) =>
      this.desk?.click(target, { steering: shiftKey, byTouch: pointerType === "touch" });
    screen.camera.onGrab = (event) => this.view && this.grab(event);
    screen.onHover = (hex) => this.desk?.hover(hex);
    screen.onCard = (piece) => {
      this.desk?.pickUp(piece);
      this.revealDesk();
    };
    byId("viewport").oncontextmenu = (event) => {
      if (event.target.closest(".over")) return;
      event.preventDefault();
      if (event.button === 2) this.desk?.click(screen.target(event), { aiming: true });
    };
    const clicks = {
      new: () => this.restart(),
      "show-menu": () => this.showMenu(!byId("menu").classList.contains("open")),
      save: () => this.download("save"),
      load: () => byId("file").click(),
      "get-replay": () => this.download("replay"),
      "set-up": () => this.change("setup"),
      "choose-players": () => this.choosePlayers(),
      "take-screen": () => this.takeScreen(),
      undo: () => this.change("undo"),
      finish: () => this.change("order", { order: this.view.plain[0] }),
    };
    for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
    byId("hands").onclick = (event) => {
      const card = event.target.closest("[data-held]")?.dataset;
      if (!card || this.desk !== this.orders) return;
      this.orders.pickCard(card.held, Number(card.side));
      this.revealDesk();
    };
    byId("menu").onclick = () => this.showMenu(false);
    byId("curtain").oncancel = (event) => event.preventDefault();
    byId("file").onchange = (event) => this.load(event.target.files[0]);
    byId("typed").onkeydown = (event) => this.typed(event);
    const deskKeys = Object.keys({ ...this.orders.keys, ...this.setUp.keys });
    onKeys({
      ...Object.fromEntries(deskKeys.map((key) => [key, (e) => this.desk?.keys[key]?.(e)])),
      e: (event) => event.repeat || byId("finish").click(),
      u: () => byId("undo").click(),
      "/": () => byId("typed").focus(),
      " ": () => this.hurry(),
    });
  }
}
