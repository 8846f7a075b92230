// Writing that the server does not have yet, kept in this browser for its own account.
// Each page has a copy of its own, so that two tabs never overwrite each other.

export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(10));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Copies {
  constructor({ account, joined, draftUrl }) {
    // A site that is reset gives the same account numbers to other people.
    this.prefix = `rpol-draft ${account} ${joined} ${draftUrl} `;
    this.own = this.prefix + newId();
  }

  // False if storage is full or forbidden.
  keep(writing) {
    return attempt(() => {
      localStorage.setItem(this.own, JSON.stringify({ ...writing, time: Date.now() }));
      return true;
    });
  }

  drop(name = this.own) {
    attempt(() => localStorage.removeItem(name));
  }

  // Those that other pages left, newest first.
  left() {
    const names = attempt(() => Object.keys(localStorage)) || [];
    return names
      .filter((name) => name.startsWith(this.prefix) && name !== this.own)
      .map((copy) => attempt(() => ({ ...JSON.parse(localStorage.getItem(copy)), copy })))
      .filter((writing) => typeof writing.text === "string")
      .sort((one, other) => other.time - one.time);
  }
}

function attempt(action) {
  try {
    return action();
  } catch {
    return false;
  }
}
