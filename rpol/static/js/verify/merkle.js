// Inclusion and consistency proofs in an RFC 6962 tree.

import { equal, sha256 } from "./bytes.js";

const nodeHash = (left, right) => sha256([1], left, right);

/** Walk from the root towards a leaf until `arrived`, noting each sibling's side, lowest first. */
function descend(leaf, size, arrived) {
  const siblings = [];
  let [start, stop] = [0, size];
  while (!arrived(start, stop)) {
    let half = 1;
    while (2 * half < stop - start) half *= 2;
    siblings.unshift(leaf < start + half ? "right" : "left");
    if (siblings[0] === "right") stop = start + half;
    else start += half;
  }
  return { siblings, start };
}

export async function isIncluded(leaf, seq, path, { size, root }) {
  if (seq >= size) return false;
  const { siblings } = descend(seq, size, (start, stop) => stop - start === 1);
  if (path.length !== siblings.length) return false;
  let hash = await sha256([0], leaf);
  for (const [level, sibling] of path.entries()) {
    hash = await (siblings[level] === "left" ? nodeHash(sibling, hash) : nodeHash(hash, sibling));
  }
  return equal(hash, root);
}

/** Whether the newer tree starts with all the leaves of the older one. */
export async function isConsistent(older, newer, path) {
  if (older.size > newer.size) return false;
  const { siblings, start } = descend(older.size - 1, newer.size, (_, stop) => stop === older.size);
  const [shared, ...rest] = start === 0 ? [older.root, ...path] : path;
  if (!shared || rest.length !== siblings.length) return false;
  let [oldHash, newHash] = [shared, shared];
  for (const [level, sibling] of rest.entries()) {
    if (siblings[level] === "left") {
      oldHash = await nodeHash(sibling, oldHash);
      newHash = await nodeHash(sibling, newHash);
    } else {
      newHash = await nodeHash(newHash, sibling);
    }
  }
  return equal(oldHash, older.root) && equal(newHash, newer.root);
}
