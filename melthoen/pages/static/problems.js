// What has gone wrong at the table: a refused request, faults in the files, or a broken law.

import { byId, el, fill } from "./dom.js";
import { tr } from "./words.js";

function headingFor({ problems, left_out: leftOut, broken_laws: laws }) {
  if (problems)
    return tr("The edited rules cannot be used. The game goes on under the earlier ones.");
  if (leftOut) return tr("The rules are reloaded, but only a new game can have some of the edits.");
  return laws ? tr("A law has been broken. The game goes on.") : tr("The rules load, with warnings");
}

export class ProblemPanel {
  constructor(restart) {
    this.restart = restart;
  }

  complain(heading, words, ...offers) {
    const hide = () => (byId("problems").hidden = true);
    const close = el("button.close", { onclick: hide }, tr("Hide"));
    fill(byId("problems"), close, el("b", heading), el("pre", words), offers).hidden = false;
  }

  /** Those of a view open by themselves when they are new. After that a button stands for them. */
  show(view) {
    const { problems, left_out: leftOut, warnings, broken_laws: laws } = view;
    const words = problems || [leftOut, laws, warnings].filter(Boolean).join("\n");
    const offer = el("button.main", { onclick: this.restart }, tr("Restart with these files"));
    const tell = () => this.complain(headingFor(view), words, view.can_restart && offer);
    const button = fill(byId("show-problems"), problems ? tr("Errors") : tr("Warnings"));
    Object.assign(button, { hidden: !words, onclick: tell });
    byId("problems").hidden = true;
    if (words && words !== this.told) tell();
    this.told = words;
  }
}
