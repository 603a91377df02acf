// The draft on this screen, kept in step with the appliance's. One request is in flight at a time, and the newest wins.
import { api, Refusal, siteApi } from "../lib/api.js";
import { watch } from "../lib/live.js";

export const TIMEOUT_MS = 90000; // The planner may have to start, and to finish another's plan first.
const RETRY_MS = 2000, MOST_UNDONE = 100;
const drawn = ({ areas, zones, targets, home }) => ({ areas, zones, targets, home });

// Fires "draft" when that changes, "answer" when the plan or `trouble` does, and "undone" when an edit is refused.
export class Session extends EventTarget {
  draft;
  answer;
  trouble = null; // Why the draft is not saved.
  held = false; // While a finger is at work, no other phone's edit replaces the draft.
  #saved;
  #history = [];
  #sending = null;
  #retry = null;
  #heard = null;

  static async open() {
    const session = new Session();
    session.#adopt(await api("GET", siteApi("plan"), undefined, { timeoutMs: TIMEOUT_MS }));
    watch("plan", (version) => {
      session.#heard = version;
      session.catchUp();
    });
    watch("maps", () => {
      session.#heard = "unknown"; // A new DEM may have put the plan out of date.
      session.catchUp();
    });
    return session;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  get isSaved() {
    return this.draft === this.#saved && !this.#sending;
  }

  get isFlyable() {
    return Boolean(this.answer.route) && !this.trouble;
  }

  // Call this before a change to the drawing that Undo should take back.
  remember(draft = this.draft) {
    this.#history = [...this.#history.slice(-MOST_UNDONE), drawn(draft)];
  }

  undo() {
    if (this.canUndo) this.change(this.#history.pop());
  }

  change(changes) {
    this.draft = { ...this.draft, ...changes };
    this.#tell("draft");
    this.save();
  }

  // Resolves once what is on screen has been saved, or has failed to be.
  save() {
    return this.#sending ??= this.#send().finally(() => {
      this.#sending = null;
      this.catchUp();
    });
  }

  // Even an unchanged draft is sent, for another phone may have saved its own a moment ago.
  async requireFlyable() {
    await this.save();
    if (!this.isFlyable) throw new Refusal(this.trouble ?? this.answer.refusal ?? "Draw an area first.");
  }

  async catchUp() {
    if (!this.#heard || this.#heard === this.answer.version || !this.isSaved || this.held) return;
    const heard = this.#heard, before = this.draft;
    this.#heard = null;
    const answer = await api("GET", siteApi("plan"), undefined, { timeoutMs: TIMEOUT_MS }).catch(() => null);
    if (answer && this.draft === before && this.isSaved && !this.held) return this.#adopt(answer);
    this.#heard ??= heard;
    setTimeout(() => this.catchUp(), RETRY_MS);
  }

  #adopt(answer) {
    const changed = JSON.stringify(answer.draft) !== JSON.stringify(this.answer?.draft) || this.draft !== this.#saved;
    const isNews = answer.version !== this.answer?.version || !this.answer.outdated;
    Object.assign(this, { answer, trouble: null });
    if (changed) {
      this.draft = this.#saved = answer.draft;
      this.#history = [];
      this.#tell("draft");
    }
    this.#tell("answer");
    if (answer.outdated && isNews) this.save();
  }

  async #send() {
    clearTimeout(this.#retry);
    let sent;
    do {
      sent = this.draft;
      try {
        this.answer = await api("PUT", siteApi("plan"), sent, { timeoutMs: TIMEOUT_MS });
      } catch (refusal) {
        return this.#fail(refusal);
      }
      this.#saved = sent;
      this.trouble = null;
      this.#tell("answer");
    } while (sent !== this.draft);
  }

  #fail({ status, message }) {
    if (status >= 400 && status < 500) { // It would be refused again, so the screen goes back to what is saved.
      this.draft = this.#saved;
      this.#history = [];
      this.#tell("undone", message);
      return this.#tell("draft");
    }
    this.trouble = `Not saved yet. ${message}`;
    this.#retry = setTimeout(() => this.save(), RETRY_MS);
    this.#tell("answer");
  }

  #tell(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
