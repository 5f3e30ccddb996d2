// A campaign on the play table: its story, and the way on to the next battle. See table/campaign.py.

import { byId, el, fill } from "./dom.js";
import { tr } from "./words.js";

export class CampaignStory {
  constructor(table) {
    this.table = table;
    this.dialog = el("dialog", { id: "campaign", onclose: () => table.promptBot() });
    this.dialog.setAttribute("aria-label", tr("Campaign"));
    document.body.append(this.dialog);
    byId("new").title = tr("Start the campaign again, with new dice");
    byId("new").after(el("button", { id: "show-campaign", onclick: () => this.tell(0) }, tr("Campaign")));
  }

  /** What is new is told unasked: as a battle begins, and at the very end. */
  show({ campaign, game_number: game }) {
    const moment = `${game} ${campaign.state === "over"}`;
    this.campaign = campaign;
    if (moment !== this.told) this.tell(campaign.recent);
    this.told = moment;
  }

  tell(first) {
    const passages = this.campaign.story
      .slice(first)
      .map(({ heading, paragraphs }) => [
        heading && el("h2", heading),
        paragraphs.map((text) => el("p", text)),
      ]);
    const label = this.campaign.state === "fighting" ? tr("To the battle") : tr("Close");
    const close = el("button.main", { id: "story-told", onclick: () => this.dialog.close() }, label);
    fill(this.dialog, passages, close);
    if (!this.dialog.open) this.dialog.showModal();
  }

  /** For the desk, once a battle has ended. */
  wayOn() {
    if (this.campaign.state === "over") {
      const onclick = () => this.tell(this.campaign.recent);
      return el("button.main", { onclick }, tr("The campaign is over"));
    }
    const onclick = () => this.table.change("next_battle");
    return el("button.main", { id: "next-battle", onclick }, tr("On to the next battle"));
  }
}
