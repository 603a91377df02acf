// The other phones: seeing them, leading them, and following the leader.
import { Vector3 } from "three";
import { api, siteApi } from "../lib/api.js";
import { byId, newId, setText } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { pause } from "../lib/paced.js";
import { between } from "./rig.js";
import { replace, show } from "./show.js";
import { STANCES } from "./walker.js";

const LEADING_MS = 50, FOLLOWING_MS = 40, IN_COMPANY_MS = 250, ALONE_MS = 600, RETRY_MS = 1000, TIMEOUT_MS = 4000;
const GLIDE_MS = 60, BODY_M = 0.45;

export class Squad {
  #phone = newId();
  #last = { moved: "", shown: "", leader: null, others: [], leading: false };
  #wantsLead = null;
  #free = false;
  #sent = null;
  #glide = null;
  #drawn = "";
  #follower = { stop: () => this.#follow(false) };

  constructor({ stage, rig, marks }) {
    Object.assign(this, { stage, rig, marks });
    const name = byId("your-name");
    name.value = localStorage.getItem("name") ?? "";
    name.addEventListener("change", () => localStorage.setItem("name", name.value));
    byId("lead")?.addEventListener("click", () => this.lead(!this.#last.leading));
    byId("follow").addEventListener("click", () => this.#follow(this.#free));
    stage.movers.push(() => {
      if (!this.#glide) return false;
      const { from, to, startMs } = this.#glide, share = Math.min((performance.now() - startMs) / GLIDE_MS, 1);
      rig.pose = between(from, to, share);
      if (share === 1) this.#glide = null;
      return true;
    });
    this.#keepInTouch();
  }

  lead(leading) {
    this.#wantsLead = leading;
  }

  #follow(following) {
    if (following !== this.#free) return;
    [this.#free, this.#glide] = [!following, null];
    Object.assign(this.#last, { moved: "", shown: "" });
    if (!following) this.rig.release(this.#follower);
    this.#tell();
  }

  async #keepInTouch() {
    while (true) {
      const startMs = performance.now(), restMs = await this.#call().catch((error) => {
        if (error.status === undefined) reportError(error);
        else setText(byId("company"), error.message);
        return RETRY_MS;
      });
      await pause((document.hidden ? RETRY_MS : restMs) - (performance.now() - startMs));
    }
  }

  // Returns how soon the next is due.
  async #call() {
    const { moved, shown, leading } = this.#last, lead = this.#wantsLead, showing = JSON.stringify(show), free = this.#free;
    const call = { phone: this.#phone, name: byId("your-name").value, pose: this.rig.told(), lead, moved, shown };
    if (lead || (leading && showing !== this.#sent)) call.show = show;
    const answer = await api("POST", siteApi("rehearsal/squad"), { ...call, following: !(free || leading || lead) }, { timeoutMs: TIMEOUT_MS, priority: "high" });
    if (call.show) this.#sent = showing;
    if (this.#wantsLead === lead) this.#wantsLead = null;
    // The appliance forgets a leader who drops out. If nobody has taken over, it leads again.
    if (leading && !answer.leader && lead !== false) this.#wantsLead ??= true;
    if (free !== this.#free) return 0;
    // Each time that the lead is taken, everyone is called back.
    const called = free && answer.called !== this.#last.called;
    this.#last = answer;
    if (called) {
      this.#follow(true);
      return 0;
    }
    const following = answer.leader && !answer.leading && !free && !this.#wantsLead;
    if (following) {
      if (this.rig.driver !== this.#follower) this.rig.take(this.#follower);
      if (answer.show) replace(answer.show);
      if (answer.moved !== moved) {
        this.#glide = { from: this.rig.pose, to: this.rig.heard(answer.leader.pose), startMs: performance.now() };
        this.stage.redraw();
      }
    } else if (this.rig.driver === this.#follower) {
      [this.rig.driver, this.#glide] = [null, null];
      this.rig.take(null);
    }
    if (!answer.leader) this.#free = false;
    this.#tell();
    return answer.leading ? LEADING_MS : following ? FOLLOWING_MS : answer.others.length ? IN_COMPANY_MS : ALONE_MS;
  }

  #tell() {
    const { leader, leading, others } = this.#last, { eye } = this.rig.pose;
    setText(byId("company"), others.length ? `${plural(others.length, "other")} here: ${others.map(({ name }) => name).join(", ")}` : "Nobody else is here.");
    byId("lead")?.setAttribute("aria-pressed", leading);
    byId("follow").hidden = !leader || leading;
    setText(byId("follow"), this.#free ? `Follow ${leader?.name}` : "Walk freely");
    // Those who follow stand where the leader does, and would only hide the view.
    const apart = others.map(({ name, pose }) => ({ name, ...this.rig.heard(pose) }))
      .filter((each) => each.stance !== "table" && each.eye.distanceTo(eye) > 1 && !this.rig.driver);
    const key = JSON.stringify(apart.map(({ name, eye }) => [name, eye]));
    if (key === this.#drawn) return;
    this.#drawn = key;
    const above = (point, metres) => point.clone().add(new Vector3(0, metres, 0));
    const bodies = apart.map(({ eye, stance }) => ({ points: [above(eye, -STANCES[stance].eyeM), above(eye, 0.1)], colour: "blue", widthM: BODY_M }));
    this.marks.set("squad", bodies, apart.map(({ eye, name }) => ({ point: above(eye, 0.25), text: name, colour: "blue" })));
  }
}
