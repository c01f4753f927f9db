// @ts-check
// Words the result of a "snare me".

import { distanceText } from '../draw/scene.js';
import { byId } from './elements.js';

/**
 * @typedef {{ roundTrip: number, effectWait: number, capped: boolean }} Lateness
 * @typedef {{ delivery: string, corrections: number, metres: number, spoilt?: keyof typeof SPOILERS, late?: Lateness }} Trial
 */

const NOTICED = 0.2; // metres of pull-back

const SPOILERS = {
  stall: {
    result: 'spoilt by a stall',
    note: 'The page or the link stalled, and that alone can cost a correction. It is not the delivery\'s doing. Try again.',
  },
  interference: {
    result: 'spoilt by another effect',
    note: 'A shot, a boost or a respawn came during the trial. Switch on “Bots ignore me”, and try again.',
  },
  standstill: { result: 'run as you snare', note: '' },
};

/** @param {Lateness} lateness */
function lateNote({ roundTrip, effectWait, capped }) {
  if (!capped) return 'The snare passed its deadline, so the server ran it without you. Jitter or loss held up the news of it, or your answer.';
  return `The snare passed its deadline, so the server ran it without you. Your round trip is ${roundTrip} ms, `
    + `and this server waits ${effectWait} ms at most (the arena's -effect-wait, or Limits.EffectWait).`;
}

/** @param {Trial} trial */
function describe({ spoilt, late, corrections, metres }) {
  if (spoilt) return { ...SPOILERS[spoilt], ...(late && { note: lateNote(late) }), look: 'doubtful' };
  const distance = distanceText(Number(metres.toFixed(2)));
  if (late) return { result: `${distance} · past deadline`, note: lateNote(late), look: 'doubtful' };
  const count = `${corrections || 'no'} correction${corrections === 1 ? '' : 's'}`;
  return { result: `${distance} · ${count}`, note: '', look: metres > NOTICED ? 'bad' : 'good' };
}

/** @param {Trial} trial */
export function showTrial(trial) {
  const { result, note, look } = describe(trial);
  const output = byId(`trial-${trial.delivery}`);
  output.textContent = result;
  output.className = look;
  byId('trial-note').textContent = note;
}
