// Joining two operators' changes to one marker.
const FIELDS = ["name", "note", "colour", "points"];

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// `base` is the marker as it was before both. `sent` are my own earlier tries, whose answers may have been lost.
// What only they changed is taken from them. Where both changed a field, `merged` has mine and `clashes` names it.
export function merge(base, mine, theirs, sent) {
  const known = sent.findLast((each) => FIELDS.every((field) => same(each[field], theirs[field]))) ?? base;
  const changed = (marker, field) => !same(marker[field], known[field]);
  const merged = { ...mine, version: theirs.version }, clashes = [];
  for (const field of FIELDS.filter((field) => changed(theirs, field))) {
    if (!changed(mine, field)) merged[field] = theirs[field];
    else if (!same(mine[field], theirs[field])) clashes.push(field);
  }
  return { merged, clashes };
}
