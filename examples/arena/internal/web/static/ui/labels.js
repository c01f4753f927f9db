// Text that hangs over points of the 3D view.

import { element, setText } from './dom.js';

export class Labels {
  constructor(layer) {
    this.layer = layer;
    this.shown = new Map();
    this.wanted = new Map();
  }

  /** Shows a label in this frame, at what Renderer.project returned. */
  put(key, kind, at, text, fill = 1) {
    if (!at) return;
    const label = this.shown.get(key) ?? this.layer.appendChild(element('div', `label ${kind}`));
    this.wanted.set(key, label);
    setText(label, text);
    const scale = kind === 'name' ? Math.max(0.75, Math.min(1.1, 1.2 - at[2] / 60)) : 1;
    label.style.transform = `translate(${at[0].toFixed(1)}px, ${at[1].toFixed(1)}px) scale(${scale.toFixed(2)})`;
    label.style.setProperty('--fill', fill);
  }

  flush() {
    for (const [key, label] of this.shown) {
      if (!this.wanted.has(key)) label.remove();
    }
    [this.shown, this.wanted] = [this.wanted, new Map()];
  }
}
