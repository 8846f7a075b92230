// The edwards25519 group (RFC 8032), in extended coordinates. It handles public values only,
// so nothing here needs to take constant time.

import { fromLittleEndian, toLittleEndian } from "./bytes.js";

const FIELD = 2n ** 255n - 19n;
export const ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

const mod = (number) => ((number % FIELD) + FIELD) % FIELD;

function power(base, exponent) {
  let result = 1n;
  for (const bit of exponent.toString(2)) {
    result = mod(result * result * (bit === "1" ? base : 1n));
  }
  return result;
}

const invert = (number) => power(number, FIELD - 2n);

const D = mod(-121665n * invert(121666n));
const ROOT_OF_MINUS_ONE = power(2n, (FIELD - 1n) / 4n);
const IDENTITY = { x: 0n, y: 1n, z: 1n, t: 0n };

export const BASE = decode(toLittleEndian(mod(4n * invert(5n))));

/** The point that these bytes are the canonical encoding of, or null. */
export function decode(bytes) {
  const number = fromLittleEndian(bytes);
  const [sign, y] = [number >> 255n, number % 2n ** 255n];
  if (y >= FIELD) return null;
  const square = mod((y * y - 1n) * invert(mod(D * y * y + 1n)));
  const guess = power(square, (FIELD + 3n) / 8n);
  const root = [guess, mod(guess * ROOT_OF_MINUS_ONE)].find((x) => mod(x * x) === square);
  if (root === undefined || (root === 0n && sign === 1n)) return null;
  const x = root % 2n === sign ? root : FIELD - root;
  return { x, y, z: 1n, t: mod(x * y) };
}

/** Like `decode`, but null unless the point has prime order. */
export function decodePrimeOrder(bytes) {
  const point = decode(bytes);
  return point && !isIdentity(point) && isIdentity(multiply(ORDER, point)) ? point : null;
}

export function encode({ x, y, z }) {
  const scale = invert(z);
  return toLittleEndian(mod(y * scale) | ((mod(x * scale) % 2n) << 255n));
}

export const isIdentity = ({ x, y, z }) => x === 0n && y === z;

function add(p, q) {
  const a = mod((p.y - p.x) * (q.y - q.x));
  const b = mod((p.y + p.x) * (q.y + q.x));
  const c = mod(2n * D * p.t * q.t);
  const d = mod(2n * p.z * q.z);
  const [e, f, g, h] = [b - a, d - c, d + c, b + a];
  return { x: mod(e * f), y: mod(g * h), z: mod(f * g), t: mod(e * h) };
}

export const subtract = (p, q) => add(p, { ...q, x: mod(-q.x), t: mod(-q.t) });

export function multiply(scalar, point) {
  let sum = IDENTITY;
  for (const bit of scalar.toString(2)) {
    sum = add(sum, sum);
    if (bit === "1") sum = add(sum, point);
  }
  return sum;
}
