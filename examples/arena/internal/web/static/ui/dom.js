// All text reaches the page through textContent, so nobody's name is ever markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

export const css = (colour) => `rgb(${colour.map((x) => Math.round(x * 255)).join(' ')})`;

/** A browser may forbid storage, and the page works without it. */
export const remembered = {
  get(key) {
    try { return localStorage.getItem(key); } catch { return null; }
  },
  set(key, value) {
    try { localStorage.setItem(key, value); } catch { /* forgotten on reload */ }
  },
};
