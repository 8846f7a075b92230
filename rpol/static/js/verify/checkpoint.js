// C2SP checkpoints: a tree's size and root, as a note signed with Ed25519.

import { equal, fromBase64, fromLittleEndian, sha256, sha512, utf8 } from "./bytes.js";
import * as curve from "./edwards.js";

const base64 = (length) => `[A-Za-z0-9+/]{${length - 2}}[AEIMQUYcgkosw048]=`;
const NOTE = new RegExp(
  `^(?<text>(?<origin>[!-~]{1,200})\n(?<size>[1-9][0-9]{0,14})\n(?<root>${base64(44)})\n)` +
    `\n\u2014 \\k<origin> (?<signed>${base64(92)})\n$`,
);

/** The parts of a signed note, or null if it is not one. */
export function parseCheckpoint(note) {
  const match = typeof note === "string" && NOTE.exec(note);
  if (!match) return null;
  const { text, origin, size, root, signed } = match.groups;
  return { text, origin, size: Number(size), root: fromBase64(root), signed: fromBase64(signed) };
}

export async function isSignedBy({ text, origin, signed }, logKey) {
  const keyId = (await sha256(utf8(origin), [10, 1], logKey)).slice(0, 4);
  return equal(signed.slice(0, 4), keyId) && isSignature(signed.slice(4), utf8(text), logKey);
}

// WebCrypto's own Ed25519 is missing from many browsers still in use.
async function isSignature(signature, message, publicKey) {
  const key = curve.decodePrimeOrder(publicKey);
  const [commitment, s] = [signature.slice(0, 32), fromLittleEndian(signature.slice(32))];
  if (!key || s >= curve.ORDER) return false;
  const k = fromLittleEndian(await sha512(commitment, publicKey, message)) % curve.ORDER;
  const expected = curve.subtract(curve.multiply(s, curve.BASE), curve.multiply(k, key));
  return !curve.isIdentity(expected) && equal(curve.encode(expected), commitment);
}
