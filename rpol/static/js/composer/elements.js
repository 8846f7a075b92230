// Small pieces of page, made from text and never from markup.

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label, onclick) {
  return element("button", { type: "button", className: "button small", onclick }, label);
}

export function loginLink(form) {
  const next = encodeURIComponent(location.pathname + location.search);
  return element("a", { href: `${form.dataset.loginUrl}?next=${next}` }, "Log in again");
}
