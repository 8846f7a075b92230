// Bytes, numbers and hashes.

export const utf8 = (text) => new TextEncoder().encode(text);

export const toHex = (bytes) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const equal = (a, b) => toHex(a) === toHex(b);

export const isHex = (text, length) =>
  typeof text === "string" && text.length === 2 * length && /^[0-9a-f]*$/.test(text);

export function fromHex(text) {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (char) => char.charCodeAt(0));

export const fromLittleEndian = (bytes) =>
  bytes.reduceRight((number, byte) => (number << 8n) | BigInt(byte), 0n);

export const toLittleEndian = (number) =>
  Uint8Array.from({ length: 32 }, (_, place) => Number((number >> BigInt(8 * place)) & 255n));

async function hash(algorithm, parts) {
  const joined = Uint8Array.from(parts.flatMap((part) => Array.from(part)));
  return new Uint8Array(await crypto.subtle.digest(algorithm, joined));
}

export const sha256 = (...parts) => hash("SHA-256", parts);
export const sha512 = (...parts) => hash("SHA-512", parts);
