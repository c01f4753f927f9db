// The text and the bars over the game.

import type { Game } from '@surefoot-go/client';
import type { Types } from './game';

const element = (id: string) => document.getElementById(id)!;
const hud = element('hud'), network = element('network'), feather = element('feather'), featherLeft = element('feather-left');
const stamina = element('stamina') as HTMLProgressElement;

const count = (n: number, noun: string) => `${n} ${noun}${n === 1 ? '' : 's'}`;

function setText(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function showHud({ me, stats }: Game<Types>, players: number): void {
  hud.hidden = !me;
  if (!me) return;
  setText(network, `${count(players, 'player')} · ${Math.round(stats.rtt)} ms · ${count(stats.corrections, 'correction')}`);

  const energy = me.get('stamina.State')!;
  stamina.value = energy.value;
  stamina.classList.toggle('drained', energy.drained);

  feather.hidden = !me.modifier('feather');
  setText(featherLeft, `${me.modifierLeft('feather').toFixed(1)} s`);
}
