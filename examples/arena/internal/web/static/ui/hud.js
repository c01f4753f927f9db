// Health, stamina, weapons, scores and the knockout feed.

import { COLOURS } from '../draw/effects.js';
import { colourOf } from '../draw/scene.js';
import { $, css, element, setText } from './dom.js';

const BOARD_ROWS = 6, BOARD_PEOPLE = 8; // people come first, and bots fill the rest
const FEED_ROWS = 4;

const tinted = (target, colour) => {
  target.style.setProperty('--tint', css(colour));
  return target;
};

export class Hud {
  constructor(weapons) {
    this.weapons = weapons.map((name, i) => tinted(element('li', '', element('kbd', '', i + 1), name), COLOURS[name]));
    this.weapons.forEach((weapon, i) => (weapon.dataset.action = `weapon${i + 1}`));
    $('weapons').append(...this.weapons);
  }

  hear({ roster, hits = [], knockouts = [], confirmed }) {
    if (roster) this.showScores(roster);
    for (const { own, weapon } of hits) {
      if (own) tinted($('hurt'), COLOURS[weapon]).animate({ opacity: [0.7, 0] }, 450);
    }
    for (const { victor, victim, fell, own } of knockouts) {
      const name = (text) => element('bdi', '', text);
      if (own) {
        $('respawn').replaceChildren(...(victor ? [name(victor), fell ? ' pushed you off' : ' knocked you out'] : ['You fell']));
        $('respawn').animate({ opacity: [1, 1, 1, 0] }, 2200);
      }
      const row = victor ? [name(victor), fell ? ' pushed off ' : ' knocked out ', name(victim)] : [name(victim), fell ? ' fell' : ' is out'];
      const line = $('feed').appendChild(element('li', '', ...row));
      setTimeout(() => line.remove(), 5000);
      if ($('feed').children.length > FEED_ROWS) $('feed').firstChild.remove();
    }
    if (confirmed) $('hit').animate([{ opacity: 1, scale: 0.8 }, { opacity: 0, scale: 1.3 }], 350);
  }

  showScores(roster) {
    const ranked = roster.toSorted((a, b) => b.score - a.score || b.own - a.own || a.bot - b.bot || a.id - b.id);
    const people = ranked.filter((player) => !player.bot).filter((player, rank) => rank < BOARD_PEOPLE || player.own);
    const bots = ranked.filter((player) => player.bot).slice(0, Math.max(1, BOARD_ROWS - people.length));
    $('scores').replaceChildren(...ranked.filter((player) => people.includes(player) || bots.includes(player)).map((player) => tinted(
      element('li', player.own ? 'own' : player.bot ? 'bot' : '', element('bdi', '', player.name), element('small', '', player.bot ? 'bot' : ''), element('b', '', player.score)),
      colourOf(player),
    )));
    $('name').placeholder = roster.find((player) => player.own)?.name ?? '';
  }

  draw({ view, figures }) {
    const own = figures.find((figure) => figure.own);
    $('hud').hidden = !own;
    if (!own) return;
    $('health').style.setProperty('--fill', own.health);
    $('stamina').style.setProperty('--fill', view.stamina.toFixed(2));
    $('stamina').classList.toggle('drained', !!view.drained);
    $('crosshair').classList.toggle('on-target', !!view.onTarget);
    $('weapons').style.setProperty('--fill', (1 - view.cooldown).toFixed(2));
    for (const id of ['dash', 'pad-dash']) $(id).style.setProperty('--fill', (1 - view.dashCooldown).toFixed(2));
    setText($('kind'), own.heavy ? 'heavy' : 'runner');
    setText($('speed'), `${Math.hypot(own.velocity[0], own.velocity[2]).toFixed(1)} m/s`);
    this.weapons.forEach((weapon, i) => weapon.classList.toggle('chosen', i === view.weapon));
  }
}
