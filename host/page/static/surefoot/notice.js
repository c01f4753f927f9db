// The card that says why there is no game to see.
const CARD = `position: fixed; left: 50%; top: 50%; transform: translate(-50%, -50%); z-index: 1000; box-sizing: border-box;
  width: min(26rem, 92vw); max-height: 92vh; overflow: auto; padding: 1.5rem; border-radius: 12px; text-align: center;
  background: #141a26f0; color: #e8edf7; box-shadow: 0 8px 40px #0008; font: 15px/1.45 system-ui, sans-serif; color-scheme: dark`;
/**
 * Returns a function that shows a notice, and hides it for one with no title. It fills the
 * element that it is given, or the one with the id "status", or else a card of its own over the page.
 */
export function showNotices(within = document.getElementById('status')) {
    const part = (tag, style) => {
        const element = document.createElement(tag);
        element.style.cssText = style; // a style attribute would need a looser Content-Security-Policy
        return element;
    };
    const card = within ?? Object.assign(part('div', CARD), { id: 'status', hidden: true });
    const heading = part('div', 'font-size: 1.2em; font-weight: 600');
    const bar = part('progress', 'width: 100%; max-width: 24rem; margin-top: 0.8em; accent-color: #ff9a3d');
    const text = part('div', 'margin-top: 0.6em; opacity: 0.8; white-space: pre-wrap; overflow-wrap: anywhere');
    const button = part('button', 'margin-top: 1em; padding: 0.5em 1.4em; font: inherit; cursor: pointer');
    button.textContent = 'Reload';
    button.addEventListener('click', () => location.reload());
    card.setAttribute('role', 'status');
    return ({ title, detail = '', progress, reload = false }) => {
        if (!card.isConnected)
            (document.body ?? document.documentElement).append(card);
        card.hidden = !title;
        heading.textContent = title;
        text.textContent = detail;
        bar.value = progress ?? 0;
        bar.setAttribute('aria-label', title);
        card.replaceChildren(...[heading, progress !== undefined && bar, detail !== '' && text, reload && button].filter((shown) => shown !== false));
        if (reload)
            document.exitPointerLock?.();
    };
}
/** Returns the notice for a status, and logs its cause. */
export function noticeFor({ state, title, detail, cause }) {
    if (cause)
        console.warn(`${title}: ${cause}`);
    return { title, detail, reload: state === 'outdated' || state === 'kicked' };
}
export const STOPPED = { title: 'The game has stopped', detail: 'The browser\'s console may say why.', reload: true };
/** Returns the notice for an error that kept the game from starting. */
export function failureToStart(error) {
    return { title: 'The game could not start', detail: error instanceof Error ? error.message : String(error), reload: true };
}
