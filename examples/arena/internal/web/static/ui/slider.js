// @ts-check
// A browser moves a slider as soon as a finger lands on it, even if the finger goes on to
// scroll the panel. So where there is a touch screen, touch.css passes pointers on to the
// slider's label, and this moves the slider for a tap or a sideways drag.

/** How far a finger may stray, in pixels, and still be tapping. */
export const TAP_SLOP = 8;
const THUMB_WIDTH = 16;

/** @param {HTMLInputElement} slider */
export function guardSlider(slider) {
  const label = /** @type {HTMLElement} */ (slider.parentElement);
  /** @type {{ id: number, x: number, y: number, dragging: boolean } | undefined} */
  let pointer;

  /** @param {number} x */
  function slideTo(x) {
    const { left, width } = slider.getBoundingClientRect();
    const least = Number(slider.min), share = (x - left - THUMB_WIDTH / 2) / (width - THUMB_WIDTH);
    slider.valueAsNumber = least + share * (Number(slider.max) - least); // the browser clamps and rounds it
    slider.dispatchEvent(new Event('input', { bubbles: true }));
  }

  label.addEventListener('pointerdown', ({ target, pointerId, clientX: x, clientY: y }) => {
    const { left, right } = slider.getBoundingClientRect();
    if (target === slider || x < left || x > right) return;
    pointer = { id: pointerId, x, y, dragging: false };
    label.setPointerCapture(pointerId);
  });
  label.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
    if (pointer?.id !== pointerId) return;
    const across = Math.abs(clientX - pointer.x), down = Math.abs(clientY - pointer.y);
    pointer.dragging ||= across > Math.max(down, TAP_SLOP);
    if (pointer.dragging) slideTo(clientX);
    else if (down > TAP_SLOP) pointer = undefined;
  });
  label.addEventListener('pointerup', ({ pointerId, clientX }) => pointer?.id === pointerId && slideTo(clientX));
  label.addEventListener('lostpointercapture', () => (pointer = undefined));
}
