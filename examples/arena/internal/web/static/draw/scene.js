// Turns the client's frames and news into shapes and labels.

import { COLOURS, Effects, PIN_HEIGHT, drawPickup, drawStatus, drawTether } from './effects.js';
import { Figure } from './figure.js';
import { drawLadder } from './level.js';
import { UP, add, clamp, length, sub } from './vec.js';

const OWN = [1, 0.5, 0.16];
const OTHERS = [
  [0.22, 0.5, 0.98], [0.92, 0.28, 0.5], [0.16, 0.72, 0.5], [0.58, 0.4, 0.95],
  [0.1, 0.68, 0.82], [0.88, 0.24, 0.22], [0.58, 0.76, 0.2], [0.9, 0.45, 0.82],
];
const FELT = 0.02; // metres: a smaller correction gets no marker
const MARK_SECONDS = 4;
const MOST_MARKS = 6;

export const colourOf = ({ id, own }) => (own ? OWN : OTHERS[id % OTHERS.length]);

export const isFelt = (correction) => correction.metres >= FELT;

export const distanceText = (metres) => (metres < 0.0005 ? '0 m' : metres < 0.1 ? `${Math.round(metres * 1000)} mm` : `${metres.toFixed(2)} m`);

export class Scene {
  constructor(renderer, labels) {
    this.renderer = renderer;
    this.labels = labels;
    this.effects = new Effects();
    this.figures = new Map();
    this.names = new Map();
    this.marks = [];
    this.time = 0;
    this.show = { ghost: true, markers: true };
  }

  hear({ roster, shots = [], hits = [], corrections = [] }) {
    if (roster) this.names = new Map(roster.map(({ id, name }) => [id, name]));
    for (const { shooter, from, to, weapon } of shots) {
      const figure = this.figures.get(shooter);
      if (figure) figure.recoil = 1;
      this.effects.shot(figure?.muzzle ?? from, to, COLOURS[weapon]);
    }
    for (const { point, weapon } of hits) this.effects.burst(point, COLOURS[weapon]);
    for (const correction of this.show.markers ? corrections.filter(isFelt) : []) {
      this.effects.correction(correction.from, correction.to, COLOURS.correction, MARK_SECONDS);
      // Of marks that would cover each other, the largest keeps its label.
      const near = (mark) => length(sub(mark.from, correction.from)) < 1.5 && this.time - mark.born < 1;
      if (this.marks.some((mark) => near(mark) && mark.metres > correction.metres)) continue;
      this.marks = [...this.marks.filter((mark) => !near(mark)), { ...correction, born: this.time }].slice(-MOST_MARKS);
    }
  }

  /** Lets time pass, whether or not anything is drawn. */
  age(dt) {
    this.time += dt;
    this.effects.age(dt);
    this.marks = this.marks.filter((mark) => this.time - mark.born < MARK_SECONDS);
  }

  draw(frame) {
    const { renderer, time } = this;
    const dt = time - (this.drawnAt ?? time);
    const trails = Math.floor(time * 7) !== Math.floor((time - dt) * 7);
    this.drawnAt = time;
    renderer.look(frame.view);

    const before = this.figures;
    this.figures = new Map();
    for (const state of frame.figures) {
      const key = state.ghost ? 'ghost' : state.id, figure = before.get(key) ?? new Figure(state);
      this.figures.set(key, figure);
      figure.update(state, time, dt);
      if (state.ghost) this.drawGhost(figure, frame);
      else this.drawCharacter(figure, state, frame.view, trails);
    }
    for (const ladder of renderer.level.ladders) drawLadder(renderer.solids, ladder);
    for (const pickup of frame.pickups) drawPickup(renderer, pickup, time);
    for (const mark of this.marks) {
      this.labels.put(mark, 'mark', renderer.project(add(mark.from, UP, PIN_HEIGHT)), `${distanceText(mark.metres)} · ${mark.field}`);
    }
    this.effects.draw(renderer.glows);
    if (frame.view.blocked) this.labels.put('impact', 'impact', renderer.project(frame.view.impact), '×');
    renderer.draw(frame, time % 3600);
    this.labels.flush();
  }

  drawCharacter(figure, state, view, trails) {
    const { renderer } = this, colour = colourOf(state);
    if (state.own && length(sub(view.eye, figure.head)) < 0.9) figure.draw(renderer.ghosts, colour, [...colour, 0.2]);
    else figure.draw(renderer.solids, colour);
    drawStatus(renderer, state, figure, this.time);
    if (trails) this.effects.trail(state, figure);
    if (state.inSight) {
      this.labels.put(state.id, 'name', renderer.project(add(figure.head, UP, 0.4)), this.names.get(state.id) ?? '', state.health);
    }
  }

  drawGhost(figure, { figures, view }) {
    const { renderer } = this, own = figures.find((state) => state.own);
    const apart = length(sub(own.position, figure.position));
    if (!this.show.ghost || apart < 0.05) return;
    const clear = clamp(length(sub(view.eye, figure.head)) - 0.8, 0, 1); // it fades rather than fill the view
    figure.draw(renderer.ghosts, COLOURS.ghost, [...COLOURS.ghost, 0.3 * clamp(apart * 3, 0, 1) * clear]);
    renderer.glows.ring(add(figure.position, UP, 0.03), 0.34, [...COLOURS.ghost, 0.9]);
    drawTether(renderer.glows, figure.position, own.position);
    if (apart > 0.6 && clear) this.labels.put('ghost', 'ghost', renderer.project(figure.joints.waist), 'server');
  }
}
