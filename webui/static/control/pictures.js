// Loading pictures a few at a time, for some of a browser's six connections must stay free for news and orders.
const AT_ONCE = 3;
const waiting = [];
let loading = 0;

// Whether it loaded. Those that are `urgent` go first, and one that is no longer `wanted` by its turn is not fetched.
export function loadInto(image, url, { urgent = false, wanted }) {
  return new Promise((resolve) => {
    waiting.push({ image, url, urgent, wanted, resolve });
    queueMicrotask(next);
  });
}

async function next() {
  if (loading >= AT_ONCE || !waiting.length) return;
  const [{ image, url, wanted, resolve }] = waiting.splice(Math.max(waiting.findIndex(({ urgent }) => urgent), 0), 1);
  loading++;
  resolve(wanted() && await new Promise((done) => Object.assign(image, { onload: () => done(true), onerror: () => done(false), src: url })));
  loading--;
  next();
}
