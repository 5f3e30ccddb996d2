// The start screen. See table/start_screen.py.

import { byId, el, fill, flag, menu, picture } from "./dom.js";
import { askServer } from "./server.js";
import { playerName, tr } from "./words.js";

class StartScreen {
  constructor({ games, mods, chosen, in_play: inPlay }) {
    Object.assign(this, { games, mods, ticked: chosen.mods, players: chosen.players });
    const suits = (game) => mods.every((mod) => !this.isTicked(mod) || fits(mod, game));
    this.game =
      games.find((game) => game.name === chosen.game) ??
      games.find((game) => !game.fault && suits(game)) ??
      games[0];
    this.queue = Promise.resolve();
    fill(byId("in-play"), tr("Back to {game}", { game: inPlay })).hidden = inPlay === null;
    byId("begin").onclick = () => this.begin(false);
    byId("leave").onclick = () => this.begin(true);
    this.showGames();
    this.showMods();
    this.preview();
  }

  isTicked(mod) {
    return this.ticked.includes(mod.name);
  }

  /** A tick stays while another game is looked at, but counts only where the mod can be used. */
  get choice() {
    const usable = this.mods.filter((mod) => fits(mod, this.game)).map((mod) => mod.name);
    return { game: this.game.name, mods: this.ticked.filter((name) => usable.includes(name)) };
  }

  showGames() {
    const choose = (game) => () => {
      this.game = game;
      this.showMods();
      this.preview();
    };
    const row = (game) =>
      offerRow(game, { type: "radio", name: "game", checked: game === this.game, onchange: choose(game) });
    const families = [...new Set(this.games.map((game) => game.family))];
    fill(
      byId("games"),
      families.map((family) => [
        el("h3", family || tr("Cannot be read")),
        this.games.filter((game) => game.family === family).map(row),
      ]),
    );
  }

  showMods() {
    const row = (mod) => {
      const onchange = ({ target }) => {
        this.ticked = this.ticked.filter((name) => name !== mod.name);
        if (target.checked) this.ticked.push(mod.name);
        this.preview();
      };
      const isPart = this.game.packs.includes(mod.id);
      const checked = isPart || this.isTicked(mod);
      const about = isPart ? tr("This game has it already.") : mod.about;
      return offerRow({ ...mod, about }, { type: "checkbox", checked, disabled: isPart, onchange });
    };
    const rows = this.mods.filter((mod) => fits(mod, this.game)).map(row);
    fill(byId("mods"), rows.length ? rows : el("p.offer", tr("There is none for this game.")));
  }

  /** Only the latest choice is worth loading. */
  preview() {
    const choice = (this.latest = this.choice);
    for (const row of byId("mods").querySelectorAll("label"))
      fill(row.lastChild, choice.mods.indexOf(row.firstChild.value) + 1 || "");
    this.setBusy(true);
    this.queue = this.queue.then(async () => {
      const answer = choice === this.latest && (await askServer("preview", choice));
      if (choice === this.latest) this.showPreview(answer);
    });
  }

  showPreview(answer) {
    const { title, story, board, size, sides, bots, error } = answer;
    byId("preview").classList.toggle("refused", Boolean(error));
    if (!error || this.shown !== this.game) {
      fill(byId("game-title"), title ?? this.game.title);
      fill(byId("story"), story);
      fill(byId("map"), board && picture(board, `0 0 ${size.join(" ")}`, "map"));
      this.showSeats(sides ?? [], bots);
      this.shown = this.game;
    }
    showProblems(answer);
    this.setBusy(false);
    byId("begin").disabled = Boolean(error);
    document.body.classList.add("ready");
  }

  showSeats(sides, bots) {
    const [one, ...others] = this.players;
    const seat = (side, at) => {
      const wanted = others.length ? this.players[at] : one;
      const control = menu(
        side.name,
        bots.map((bot) => [
          bot,
          bot === "human" ? tr("a person") : tr("{name} bot", { name: playerName(bot) }),
        ]),
        bots.includes(wanted) ? wanted : at ? "greedy" : "human",
        () => (this.players = seated()),
      );
      return el("label", flag(side), el("span", side.name), control);
    };
    fill(byId("seats"), sides.map(seat));
  }

  async begin(sure) {
    byId("sure").close();
    this.setBusy(true);
    const answer = await askServer("begin", { ...this.choice, players: seated(), sure });
    this.setBusy(false);
    if (answer.unsaved) byId("sure").showModal();
    else if (answer.error) showProblems(answer);
    else location.assign("/table");
  }

  setBusy(isBusy) {
    document.body.classList.toggle("busy", isBusy);
    byId("begin").disabled = isBusy;
  }
}

const fits = (mod, game) => mod.needs.every((id) => game.packs.includes(id));
const seated = () => [...byId("seats").querySelectorAll("select")].map((seat) => seat.value);

function offerRow({ name, title, about, fault }, input) {
  const below = fault ? el("small.fault", fault) : about && el("small", about);
  const parts = [el("input", { ...input, value: name }), el("span", el("b", title), below), el("i")];
  return el("label.offer", { title: fault || about }, parts);
}

function showProblems({ problems, error }) {
  const kinds = { error: tr("Error"), warning: tr("Warning"), note: tr("Note") };
  const row = ({ severity, message, hint, file, line, pack }) =>
    el(
      `li.${severity}`,
      el("b", `${kinds[severity]}${pack ? ` (${pack})` : ""}: `),
      message,
      file && el("small", [`${file}:${line}`, hint].filter(Boolean).join(" · ")),
    );
  fill(byId("conflicts"), (problems ?? [{ severity: "error", message: error }]).map(row));
}

// A page that the Back button brings out of the browser's memory knows nothing of the new table.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
const offers = await askServer("offers", {});
if (offers.error) showProblems(offers);
else new StartScreen(offers);
