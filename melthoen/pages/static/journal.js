// The story of each order, with its dice and the working of its figures.

import { byId, el, fill, flag, shape } from "./dom.js";
import { explained } from "./notes.js";

const STEPS_SHOWN = 50;

/** Whether an order was aimed at something, and dice decided it. */
export function isFight({ lines, strikes, losses, order }) {
  const aimed = strikes.length > 0 || (losses.length > 0 && order !== "end");
  return aimed && lines.some((line) => line.kind === "roll");
}

function die(face, sides) {
  const d = sides === 6 ? "M3,3H27V27H3Z" : "M15,1L29,12 27,21 15,29 3,21 1,12Z";
  const text = shape("text", { x: 15, y: 20.5, "font-size": face > 99 ? 11 : 15 }, String(face));
  return shape("svg", { viewBox: "0 0 30 30", class: "die" }, shape("path", { d }), text);
}

function rollLine({ die: name, faces, sides, result, digits, shows }) {
  if (shows !== undefined) return el("div.roll", el("b.face", shows), el("small", name));
  const dice = faces.map((face) => die(digits ? face % sides : face, sides));
  return el("div.roll", dice, el("small", faces.length > 1 ? `${name} = ${result}` : name));
}

function accountRows({ lines, parts }) {
  const row = (className, title, amount, words) =>
    explained(el(className, el("b.number", amount.replace("x", "×")), el("span", words)), title);
  return el(
    "ul",
    lines.map(([amount, words, where]) => row("li.modifier", where, amount, words)),
    parts.map((part) => {
      const words = [part.about, part.about ? part.name.toLowerCase() : part.name];
      const head = row("div.modifier.part", "", part.result, words.filter(Boolean).join(": "));
      return el("li", head, accountRows(part));
    }),
  );
}

export function accountLine(account, open) {
  const { name, about, result } = account;
  const words = el("span", name, about && el("span.faint", ` ${about}`));
  if (!account.lines.length && !account.parts.length) {
    return el("div.account.plain", words, el("b", result));
  }
  return el(
    "details.account",
    { open },
    el("summary", words, el("b", result)),
    accountRows(account),
  );
}

/** A table of the rules, with the cell that was read: see table_cells.py. */
function cellLine({ name, about, columns, rows, at: [row, column], result }, open) {
  const marked = (tag, isRead, words) => el(isRead ? `${tag}.read` : tag, words);
  const heads = columns.map((words, at) => marked("th", at === column, words));
  const body = rows.map(([head, ...cells], at) =>
    el(
      "tr",
      marked("th", at === row, head),
      cells.map((words, across) =>
        el("td", at === row && across === column ? el("mark", words) : words),
      ),
    ),
  );
  const where = [rows[row][0], columns[column]].filter(Boolean).join(", ");
  return el(
    "details.account.cell",
    { open },
    el("summary", el("span", name, el("span.faint", ` (${where})`)), el("b", result)),
    el("table", heads.length > 0 && el("tr", el("td"), heads), body),
    about && el("p.faint", about),
  );
}

/** A roll stands beside the sentence that follows it, above the figures that went into it. */
function storyLines(lines, open, showsTables) {
  const [found, dice, accounts] = [[], [], []];
  const settle = (words) => {
    if (dice.length) found.push(el("div.rolled", el("div.dice", dice.splice(0)), words));
    found.push(...accounts.splice(0));
  };
  for (const line of lines) {
    if (line.kind === "roll") dice.push(rollLine(line));
    else if (line.kind === "account") accounts.push(accountLine(line, open && line.open));
    else if (line.kind === "cell") accounts.unshift(cellLine(line, showsTables));
    else if (line.kind === "say" && dice.length) settle(el("p", line.text));
    else {
      if (line.kind !== "say") settle();
      found.push(el(`p.${line.kind}`, line.text));
    }
  }
  settle();
  return found;
}

export function showJournal(setting, steps) {
  const from = Math.max(0, steps.length - STEPS_SHOWN);
  const lastFight = steps.findLast(isFight);
  const items = steps.slice(from).map((step, at, shown) => {
    const [side, latest] = [setting.sides[step.side], at === shown.length - 1];
    const opening =
      from + at === 0 && step.lines.some((line) => line.kind === "turn") && !step.order;
    const caption = el("span", { title: step.order }, step.caption);
    const item = el(
      `li.step${latest ? ".latest" : ""}${isFight(step) ? ".fight" : ""}`,
      step.order && el("div.order", side && flag(side), caption),
      opening && setting.story && el("p.story", setting.story),
      storyLines(step.lines, latest || isFight(step), step === lastFight),
    );
    item.dataset.step = from + at;
    return item;
  });
  fill(byId("journal"), items.reverse()).scrollTop = 0;
}
