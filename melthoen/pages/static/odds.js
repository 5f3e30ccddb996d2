// The odds of an order, before it is given: see table/odds.py.

import { el, flag } from "./dom.js";
import { accountLine } from "./journal.js";

function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

function chanceCell(chance) {
  const bar = el("span.bar");
  bar.style.width = `${chance * 100}%`;
  return el("td.chance", el("div", bar, el("span.number", percent(chance))));
}

export function oddsPanel(setting, odds) {
  const { margin, guesses, story, sides, rows, rest, expected, effects, accounts } = odds;
  const doubt = guesses
    ? `This turns on what is hidden: the mean of ${guesses} guesses.`
    : `Too many ways to count: sampled, to within ${percent(margin)}.`;
  const lost = (losses) =>
    losses.map((loss) => el("td.loss", loss < 0 ? `+${-loss}` : loss ? `−${loss}` : "–"));
  const heads = sides.map((side) => setting.sides[side]);
  const losses = el(
    "table.losses",
    el(
      "tr",
      heads.map((side) => el("th", { title: side.name }, flag(side), " loses")),
      el("th"),
    ),
    rows.map(([figures, chance]) => el("tr", lost(figures), chanceCell(chance))),
    rest > 0 && el("tr", el("td", { colSpan: sides.length }, "other results"), chanceCell(rest)),
    el(
      "tr.average",
      lost(expected.map((loss) => loss.toFixed(loss < 0.1 ? 2 : 1))),
      el("td", "on average"),
    ),
  );
  const others = effects.map(([words, chance]) => el("tr", el("td", words), chanceCell(chance)));
  return el(
    "div.odds",
    story.map((line) => el("p", line)),
    rows.length > 0 && losses,
    effects.length > 0 && el("table.effects", others),
    rows.length + effects.length === 0 && el("p.faint", "Nothing on the board would change."),
    margin > 0 && el("p.faint", doubt),
    accounts.map((account, at) => accountLine(account, at < 3)),
  );
}
