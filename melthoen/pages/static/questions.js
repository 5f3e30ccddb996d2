// The controls for one choice of an order: see `Drafter._asked` in drafts.py.

import { chip, el, menu } from "./dom.js";

const MOST_CHIPS = 16;

/** `choose` is given the word of an option. In a group, that option goes in or out. */
export function questionRow({ name, label, kind, group, options, answer }, choose) {
  if (kind === "flag") {
    const box = el("input", {
      type: "checkbox",
      checked: answer === "yes",
      disabled: options.length < 2,
      onchange: () => choose(box.checked ? "yes" : ""),
    });
    return el("label.question", box, ` ${label}`);
  }
  const asChip = ({ word, label: words, about = "" }) =>
    chip(words, group ? answer.includes(word) : answer === word, {
      title: about,
      onclick: () => choose(word),
    });
  const entries = options.map((option) => [option.word, option.label]);
  const control =
    group || options.length <= (kind === "hex" ? 4 : MOST_CHIPS)
      ? el("div.chips", options.map(asChip))
      : menu(label, entries, answer, choose);
  const about = options.find(({ word }) => word === answer)?.about;
  const row = el("div.question", el("small", label), control, about && el("p.faint", about));
  row.classList.toggle("open", answer === null && kind !== "hex");
  row.dataset.choice = name;
  return row;
}

/** An action with its reason. The rule's name and place, which end that, are set faintly. */
export function refusalLine([label, reason]) {
  const [, words, place] = reason.match(/^(.*?)( \([^()]*:\d+\))?$/s);
  return el("p.refusal", label && el("b", `${label}: `), words, place && el("small.faint", place));
}
