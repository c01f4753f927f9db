// @ts-check
// Decides whether a key is the game's or the focused control's.

// A click leaves the focus on a control too, but only someone who tabbed to it means to work it by keys.
let focusedByPointer = false;
addEventListener('pointerdown', () => (focusedByPointer = true), { capture: true });
addEventListener('keydown', ({ code }) => (focusedByPointer &&= code !== 'Tab'), { capture: true });

/**
 * Reports whether the game may have a key. If so, no control will act on it.
 * @param {KeyboardEvent} event
 */
export function claimKey({ target, code }) {
  if (!(target instanceof HTMLElement)) return true;
  if (target instanceof HTMLInputElement && target.type === 'text') return false;
  const worksControl = target.matches('input, button, a') && (code === 'Space' || code.startsWith('Arrow'));
  if (!worksControl) return true;
  if (focusedByPointer) target.blur(); // a button acts as Space comes up, if it still has the focus
  return focusedByPointer;
}
