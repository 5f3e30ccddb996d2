// The play table. The engine holds the game; the page shows its latest view. See requests.py.

import { byId, el, fill, flag, menu, onKeys } from "./dom.js";
import { isFight, showJournal } from "./journal.js";
import { OrderDesk } from "./orders.js";
import { GameScreen } from "./screen.js";
import { SetUpDesk } from "./setup.js";

const LOOK_EVERY = 400;
const BOT_PAUSE = { move: 450, fight: 1800 };

export class PlayTable {
  /** `send(command, request)` gives the engine's answer, wherever the engine runs. */
  constructor(send) {
    this.send = send;
    this.screen = new GameScreen();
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

  /** Requests go one at a time. One that is no longer `wanted` when its turn comes is dropped. */
  ask(command, details = {}, wanted = () => true) {
    const version = this.view?.version;
    const count = (more) => {
      this.waiting += command === "look" ? 0 : more;
      document.body.classList.toggle("busy", this.waiting > 0);
    };
    count(1);
    const send = async () => {
      const answer = wanted() ? await this.post(command, { ...details, version }) : {};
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
    if (closed) this.complain("The table has closed", error);
    else if (this.wasClosed) this.showProblems();
    this.wasClosed = closed;
    setTimeout(() => this.look(), closed ? 5 * LOOK_EVERY : LOOK_EVERY);
  }

  async change(command, details) {
    const { error, stale } = await this.ask(command, details);
    if (error) this.complain("Nothing has changed", error);
    return !error && !stale;
  }

  async download(command) {
    const { name, text, problems, error } = await this.ask(command);
    if (error) this.complain("No file could be made", error);
    if (!text) return;
    const address = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    el("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
    fill(byId("news"), `${name} is among your downloads.`);
    if (problems) this.complain(`${name} needs mending before it can be played`, problems);
  }

  complain(heading, words) {
    const close = el("button.close", { onclick: () => (byId("problems").hidden = true) }, "Hide");
    fill(byId("problems"), close, el("b", heading), el("pre", words)).hidden = false;
  }

  /** They open by themselves when they are new. After that a button stands for them. */
  showProblems(always = false) {
    const { problems, warnings, broken_laws: laws } = this.view;
    const words = problems || [laws, warnings].filter(Boolean).join("\n");
    let heading = laws ? "A law has been broken. The game goes on." : "The rules load, with warnings";
    if (problems) heading = "The edited rules cannot be used. The game goes on under the earlier ones.";
    fill(byId("show-problems"), problems ? "Errors" : "Warnings").hidden = !words;
    byId("problems").hidden = true;
    if (words && (always || words !== this.told)) this.complain(heading, words);
    this.told = words;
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
    this.showProblems();
    this.showButtons();
    const { side } = screen.scene.game.get("course");
    const isWaiting = side === null || view.bot_to_move || view.pass_to !== null;
    this.desk = view.setup ? this.setUp : isWaiting ? null : this.orders;
    if (earlier && earlier.pass_to !== null && view.pass_to === null) screen.frameArmies();
    if (this.desk) this.desk.open();
    else if (view.pass_to !== null) this.offerScreen();
    else
      this.showDesk(
        el("p.hint", side === null ? "Take the replay, or start a new game." : "Space hurries it."),
      );
    this.hurried &&= view.bot_to_move;
    this.promptBot();
    document.body.classList.add("ready");
  }

  /** The last player sees how their order went. Then a curtain covers the page for the next. */
  offerScreen() {
    const side = this.screen.setting.sides[this.view.pass_to];
    const cover = () => {
      fill(byId("next-player"), flag(side), el("span", `Pass the screen to ${side.name}`));
      byId("curtain").showModal();
    };
    this.showDesk(el("button.main", { id: "pass-screen", onclick: cover }, "Pass the screen"));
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
    fill(byId("finish"), plain.includes("pass") ? "Pass" : "End phase").disabled = !plain.length;
    byId("finish").classList.remove("main");
    byId("undo").disabled = !canUndo;
    for (const id of ["set-up", "save", "get-replay", "typed"]) byId(id).disabled = Boolean(setup);
    byId("set-up").disabled ||= hides;
    fill(byId("news"), news);
  }

  showDesk(...parts) {
    const { setting, scene } = this.screen;
    const { side, phase, window: pause, verdict } = scene.game.get("course");
    const name = pause?.name ?? setting.phases.find(({ id }) => id === phase).name;
    const player = this.view.players[side];
    let heading = [verdict];
    if (this.view.setup) heading = ["Set-up"];
    else if (side !== null) {
      const who = setting.sides[side].name + (player === "human" ? "" : ` (${player} bot)`);
      heading = [flag(setting.sides[side]), el("span", name, el("small", who))];
    }
    const about = !this.view.setup && pause?.about;
    fill(byId("desk"), el("h2", heading), about && el("p", about), parts);
  }

  promptBot() {
    clearTimeout(this.botTimer);
    if (!this.view.bot_to_move) return;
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
        bots.map((name) => [name, name]),
        players[at],
        seat,
      );
      return el("label.seat", flag(side), el("span", side.name), control);
    });
    fill(byId("seats"), seats);
    byId("players").showModal();
  }

  async load(file) {
    if (file) await this.change("load", { name: file.name, text: await file.text() });
    byId("file").value = "";
  }

  async typed(event) {
    if (event.key === "Escape") event.target.blur();
    if (event.key !== "Enter" || !event.target.value.trim()) return;
    if (await this.change("order", { order: event.target.value })) event.target.value = "";
  }

  listen() {
    const { screen } = this;
    screen.camera.onClick = (event) =>
      this.desk?.click(screen.target(event), { steering: event.shiftKey });
    screen.camera.onGrab = (event) => this.view && this.grab(event);
    screen.onHover = (hex) => this.desk?.hover(hex);
    screen.onCard = (piece) => this.desk?.pickUp(piece);
    byId("viewport").oncontextmenu = (event) => {
      if (event.target.closest(".over")) return;
      event.preventDefault();
      this.desk?.click(screen.target(event), { aiming: true });
    };
    const restart = () => {
      byId("sure").close();
      this.change("restart");
    };
    const clicks = {
      new: () => (this.view.orders ? byId("sure").showModal() : restart()),
      leave: restart,
      save: () => this.download("save"),
      load: () => byId("file").click(),
      "get-replay": () => this.download("replay"),
      "set-up": () => this.change("setup"),
      "choose-players": () => this.choosePlayers(),
      "show-problems": () => this.showProblems(true),
      "take-screen": () => this.takeScreen(),
      undo: () => this.change("undo"),
      finish: () => this.change("order", { order: this.view.plain[0] }),
    };
    for (const [id, click] of Object.entries(clicks)) byId(id).onclick = click;
    byId("hands").onclick = (event) => {
      const card = event.target.closest("[data-held]")?.dataset;
      if (card && this.desk === this.orders) this.orders.pickCard(card.held, Number(card.side));
    };
    byId("curtain").oncancel = (event) => event.preventDefault();
    byId("file").onchange = (event) => this.load(event.target.files[0]);
    byId("typed").onkeydown = (event) => this.typed(event);
    const deskKeys = Object.keys({ ...this.orders.keys, ...this.setUp.keys });
    onKeys({
      ...Object.fromEntries(deskKeys.map((key) => [key, () => this.desk?.keys[key]?.()])),
      e: () => byId("finish").click(),
      u: () => byId("undo").click(),
      "/": () => byId("typed").focus(),
      " ": () => {
        this.hurried = this.view.bot_to_move;
        this.promptBot();
      },
    });
  }
}
