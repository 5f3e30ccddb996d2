// The odds of an order, before it is given: see table/odds.py.

import { el, flag } from "./dom.js";
import { accountLine } from "./journal.js";
import { tr, trn } from "./words.js";

function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1%";
  return chance < 1 && chance >= 0.995 ? ">99%" : `${Math.round(chance * 100)}%`;
}

function chanceCell(chance) {
  const bar = el("span.bar");
  bar.style.width = `${chance * 100}%`;
  return el("td.chance", el("div", bar, el("span.number", percent(chance))));
}

const lossCell = (loss) => el("td.loss", loss < 0 ? `+${-loss}` : Number(loss) ? `−${loss}` : "–");

function lossTable(setting, { sides, rows, rest }, expected) {
  const heads = sides.map((at) => setting.sides[at]);
  const mean = ([, loss]) => lossCell(loss.toFixed(loss < 0.1 ? 2 : 1));
  const others = el("td", { colSpan: sides.length }, tr("other results"));
  return el(
    "table.losses",
    el(
      "tr",
      heads.map((side) => el("th", flag(side), " ", tr("{side} loses", { side: side.name }))),
      el("td"),
    ),
    rows.map(([figures, chance]) => el("tr", figures.map(lossCell), chanceCell(chance))),
    rest > 0 && el("tr", others, chanceCell(rest)),
    expected && el("tr.average", expected.map(mean), el("td", tr("on average"))),
  );
}

function outcomes(setting, { losses, effects }, expected) {
  const rows = effects.map(([words, chance]) => el("tr", el("td", words), chanceCell(chance)));
  const parts = [
    losses && lossTable(setting, losses, expected),
    rows.length && el("table.effects", rows),
  ];
  return parts.filter(Boolean);
}

/** For an order that involves no chance, it is what the order will do. */
export function oddsPanel(setting, odds, involvesChance) {
  const { margin, guesses, story, expected, accounts } = odds;
  if (!involvesChance && !margin) return el("div.odds", story.map(paragraph));
  const [main, rare] = [outcomes(setting, odds.main, expected), outcomes(setting, odds.rare)];
  const doubt = guesses
    ? trn(
        "This turns on what is hidden: the mean of {n} guess.",
        "This turns on what is hidden: the mean of {n} guesses.",
        guesses,
      )
    : tr("Too many ways to count: sampled, to within {margin}.", { margin: percent(margin) });
  const nothing = rare.length
    ? tr("Most likely, nothing on the board would change.")
    : tr("Nothing on the board would change.");
  return el(
    "div.odds",
    story.map(paragraph),
    main.length ? main : el("p.faint", nothing),
    rare.length > 0 && el("details.fold.rare", el("summary", tr("Rarer outcomes")), rare),
    margin > 0 && el("p.faint", doubt),
    accounts.map((account, at) => accountLine(account, at < 3)),
  );
}

function paragraph(words) {
  return el("p", words);
}
