// @ts-check
// Typed access to the page's elements.

/**
 * Returns an element that index.html is sure to have.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

export function dropFocus() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
