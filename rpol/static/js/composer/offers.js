// The questions that a draft can raise. They stand under the text, so they never move it.

import { button, element } from "./elements.js";

const place = () => document.getElementById("draft-offers");

export function withdraw(id) {
  place().querySelector(`[data-offer="${CSS.escape(id)}"]`)?.remove();
}

// `choices` maps each button's label to what it does.
export function offer(id, { words, text, choices }) {
  withdraw(id);
  const buttons = Object.entries(choices).map(([label, act]) =>
    button(label, () => {
      withdraw(id);
      document.getElementById("post-text").focus({ preventScroll: true });
      act();
    }),
  );
  const notice = element("div", { className: "notice warning" }, element("p", {}, ...words));
  if (text) {
    const properties = { readOnly: true, rows: 4, value: text, ariaLabel: "The other draft" };
    notice.append(element("textarea", properties));
  }
  notice.append(element("p", { className: "row" }, ...buttons));
  notice.dataset.offer = id;
  place().append(notice);
}
