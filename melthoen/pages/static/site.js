// A published game: the play table, with the engine in a worker. See engine-worker.js.

import { byId, el, fill } from "./dom.js";
import { KeptGame } from "./kept-game.js";
import { PlayTable } from "./table.js";

/** Where each stage of the start begins and ends on the bar. */
const STAGES = {
  download: [0, 0.3],
  python: [0.3, 0.55],
  rules: [0.55, 0.8],
  table: [0.8, 0.92],
  kept: [0.92, 1],
};
const PATIENCE = 600;

/** Of the elements with this attribute, shows only the one with this value. */
function showOnly(attribute, value) {
  for (const element of document.querySelectorAll(`[data-${attribute}]`))
    element.hidden = element.dataset[attribute] !== value;
}

class Site {
  constructor(plan) {
    this.plan = plan;
    this.kept = new KeptGame(plan.name);
  }

  async start() {
    if (location.protocol === "file:") return this.fail("file", "");
    byId("loading").hidden = false;
    this.showProgress({ stage: "download", share: 0 });
    const kept = await this.kept.read().catch(() => "");
    const address = new URL(this.plan.worker, location);
    this.worker = new Worker(address, { type: "module" });
    this.worker.onmessage = ({ data }) => (data.stage ? this.showProgress(data) : this.reply(data));
    this.worker.onerror = (event) =>
      this.reply({ cause: event.message ? "engine" : "download", error: event.message ?? address });
    const { cause, error } = await this.call({ plan: this.plan, site: location.href, kept });
    if (cause === "kept") this.offerFreshStart(kept);
    if (cause) return this.fail(cause, String(error));
    new PlayTable((command, request) => this.send(command, request));
  }

  /** The table makes one request at a time, so the next reply is to this one. */
  call(message) {
    this.worker.postMessage(message);
    return new Promise((resolve) => (this.reply = resolve));
  }

  async send(command, request) {
    showOnly("work", command === "bot" ? "bot" : "other");
    byId("worked").removeAttribute("value");
    const timer = setTimeout(() => (byId("working").hidden = false), PATIENCE);
    const { answer, keep, error } = await this.call({ command, request: JSON.stringify(request) });
    if (keep) await this.keep(keep);
    clearTimeout(timer);
    byId("working").hidden = byId("cover").hidden = true;
    const told = answer ? JSON.parse(answer) : { error: String(error) };
    if (told.rulebook) byId("rulebook").href = told.rulebook;
    return told;
  }

  keep(text) {
    const warn = (isWanted) => () => (byId("unkept").hidden = !isWanted);
    return this.kept.write(text).then(warn(false), warn(true));
  }

  showProgress({ stage, share }) {
    if (stage === "study") {
      showOnly("work", "study");
      if (share) byId("worked").value = share;
      return;
    }
    const [from, to] = STAGES[stage];
    showOnly("stage", stage);
    byId("loaded").value = from + share * (to - from);
  }

  fail(cause, details) {
    showOnly("cause", cause);
    fill(byId("failure-details"), details).hidden = !details;
    byId("loading").hidden = true;
    byId("failure").hidden = false;
  }

  offerFreshStart(kept) {
    byId("get-kept").onclick = () => {
      const href = URL.createObjectURL(new Blob([JSON.parse(kept).save]));
      el("a", { href, download: `${this.plan.name}.json` }).click();
    };
    byId("drop-kept").onclick = () => this.keep("").then(() => location.reload());
  }
}

new Site(JSON.parse(byId("data").textContent)).start();
