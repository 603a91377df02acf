// Whatever changes on the appliance, by topic, from one request that is repeated.
import { api, NO_CONTACT, site } from "./api.js";

const EVERY_MS = 400, HIDDEN_EVERY_MS = 2000, TIMEOUT_MS = 5000, STALE_MS = 3000, GRACE_MS = 500;
const topics = new Map();
const contactListeners = [], faultListeners = [];
let timer = null, asking = false, trouble = null;
let heard = { clockS: null, atMs: performance.now(), you: null };

// Call `listener` with the topic's value now if it is known, and at each change.
export function watch(name, listener) {
  if (!topics.has(name)) topics.set(name, { version: "", listeners: [] });
  const topic = topics.get(name);
  topic.listeners.push(listener);
  if (topic.version) listener(topic.value);
  else refresh();
}

// Call `listener` with a message when contact is lost, and with null when it is back.
export const onContact = (listener) => contactListeners.push(listener);

// Call `listener` at each answer, with why a topic is missing from it, or with null.
export const onFault = (listener) => faultListeners.push(listener);

// The appliance's own steady clock. A phone's is no use, for the two may be years apart.
export const clockS = () => heard.clockS + (performance.now() - heard.atMs) / 1000;
export const you = () => heard.you;

export function refresh(delayMs = 0) {
  if (asking) return;
  clearTimeout(timer);
  timer = setTimeout(ask, delayMs);
}

function tell(now) {
  if (now === trouble) return;
  trouble = now;
  for (const listener of contactListeners) listener(trouble);
}

async function ask() {
  asking = true;
  const versions = [...topics].map(([name, { version }]) => [name, version]);
  // In two steps, for if it is this page that has stalled, the answer is waiting and must be read first.
  let late = setTimeout(() => late = setTimeout(() => tell(NO_CONTACT), GRACE_MS), STALE_MS - GRACE_MS);
  let news = {};
  try {
    const query = new URLSearchParams([["site", site], ...versions]);
    const answer = await api("GET", `/api/live?${query}`, undefined, { timeoutMs: TIMEOUT_MS, priority: "high" });
    heard = { clockS: answer.clock_s, atMs: performance.now(), you: answer.you };
    news = answer.topics;
    tell(null);
    for (const listener of faultListeners) listener(answer.fault);
  } catch (refusal) {
    tell(refusal.message);
  }
  clearTimeout(late);
  asking = false;
  refresh(topics.size > versions.length ? 0 : document.hidden ? HIDDEN_EVERY_MS : EVERY_MS);
  for (const [name, fresh] of Object.entries(news)) {
    const topic = Object.assign(topics.get(name), fresh);
    for (const listener of topic.listeners) queueMicrotask(() => listener(topic.value)); // One fault stops no other.
  }
}

document.addEventListener("visibilitychange", () => topics.size && refresh());
