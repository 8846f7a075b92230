// Verifying ECVRF-EDWARDS25519-SHA512-TAI (RFC 9381), and drawing dice from its output.

import { equal, fromLittleEndian, sha256, sha512 } from "./bytes.js";
import * as curve from "./edwards.js";

const SUITE = 3;
const COFACTOR = 8n;
const WORDS = 2 ** 32;

/** The output, beta, if the 80-byte proof holds, and otherwise null. */
export async function verifyProof(publicKey, alpha, proof) {
  const key = curve.decodePrimeOrder(publicKey);
  const gamma = curve.decodePrimeOrder(proof.slice(0, 32));
  const challenge = proof.slice(32, 48);
  const [c, s] = [challenge, proof.slice(48)].map(fromLittleEndian);
  if (!key || !gamma || s >= curve.ORDER) return null;

  const point = await hashToCurve(publicKey, alpha);
  const u = curve.subtract(curve.multiply(s, curve.BASE), curve.multiply(c, key));
  const v = curve.subtract(curve.multiply(s, point), curve.multiply(c, gamma));
  const expected = await sha512([SUITE, 2], ...[key, point, gamma, u, v].map(curve.encode), [0]);
  if (!equal(expected.slice(0, 16), challenge)) return null;
  return sha512([SUITE, 3], curve.encode(curve.multiply(COFACTOR, gamma)), [0]);
}

async function hashToCurve(publicKey, alpha) {
  for (let attempt = 0; ; attempt += 1) {
    const hash = await sha512([SUITE, 1], publicKey, alpha, [attempt, 0]);
    const candidate = curve.decode(hash.slice(0, 32));
    const point = candidate && curve.multiply(COFACTOR, candidate);
    if (point && !curve.isIdentity(point)) return point;
  }
}

/** The faces that beta gives to dice with these numbers of sides. */
export async function drawFaces(beta, sidesOfEach) {
  const words = wordsOf(beta);
  const faces = [];
  for (const sides of sidesOfEach) {
    let word;
    do word = (await words.next()).value;
    while (word >= WORDS - (WORDS % sides));
    faces.push((word % sides) + 1);
  }
  return faces;
}

async function* wordsOf(beta) {
  for (let block = 0; ; block += 1) {
    const counter = [24, 16, 8, 0].map((shift) => (block >>> shift) & 255);
    const view = new DataView((await sha256(beta, counter)).buffer);
    for (let offset = 0; offset < 32; offset += 4) yield view.getUint32(offset);
  }
}
