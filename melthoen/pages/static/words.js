// The pages' own sentences in the player's language. `render` writes the translations into the page.

const { phrases = {}, plurals = [] } = JSON.parse(
  document.getElementById("words")?.textContent ?? "{}",
);

function told(context, key, english, gaps, form = 0) {
  const forms = phrases[`${context}|${key}`];
  const sentence = forms?.[form] ?? forms?.[0] ?? english;
  return sentence.replace(/\{(\w+)\}/g, (gap, word) => gaps[word] ?? gap);
}

/** A sentence for a player, as in `tr("Turn {turn}", { turn })`. */
export function tr(english, gaps = {}) {
  return told("", english, english, gaps);
}

/** The same, for words that mean something else elsewhere. */
export function trc(context, english, gaps = {}) {
  return told(context, english, english, gaps);
}

/** The same, in the form that goes with a count. The gap `{n}` holds that. */
export function trn(one, many, count, gaps = {}) {
  const whole = Number.isInteger(+count) ? Math.abs(count) : 2;
  const form = plurals[whole < 200 ? whole : 100 + (whole % 100)];
  return told("", one, +count === 1 ? one : many, { n: count, ...gaps }, form);
}

/** What a bot, or "human", is called. */
export function playerName(id) {
  const names = new Map([
    ["human", tr("human")],
    ["idle", tr("idle")],
    ["random", tr("random")],
    ["greedy", tr("greedy")],
    ["search", trc("the name of a bot", "search")],
  ]);
  return names.get(id) ?? id;
}
