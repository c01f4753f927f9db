// @ts-check
// What the page's address asks for.

const TRANSPORTS = ['auto', 'webtransport', 'websocket'];

/** @param {string} key */
export const asked = (key) => new URLSearchParams(location.search).get(key);

export const transport = asked('transport')?.trim().toLowerCase() || 'auto';

/** Returns a notice if no server could be reached by the transport that is asked for. */
export function transportTrouble() {
  const without = new URL(location.href);
  without.searchParams.delete('transport');
  const link = { text: 'Let the page choose', href: without.href };
  if (!TRANSPORTS.includes(transport)) {
    const detail = `It has ?transport=${asked('transport')}. The choices are webtransport, websocket and auto.`;
    return { title: 'The address names an unknown transport', detail, link };
  }
  if (transport === 'webtransport' && !globalThis.WebTransport) {
    const why = isSecureContext ? 'this browser does not have it' : 'a browser offers it only to an https page or to localhost';
    return { title: 'WebTransport is not available here', detail: `The address insists on it, but ${why}.`, link };
  }
  return null;
}

/**
 * A name in the address outranks the remembered name, so a rename must change the address too.
 * @param {string} name
 */
export function renameInAddress(name) {
  if (asked('name') === null) return;
  const address = new URL(location.href);
  address.searchParams.set('name', name);
  history.replaceState(null, '', address);
}
