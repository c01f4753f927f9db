// Keeps slow drawing from starving the client: first with fewer pixels, then with fewer frames.

const SLOW_MS = 40;
const STALL_MS = 100;
const LONGEST_REST_MS = 2000;
const LEAST_DETAIL = 0.25;

export class DrawPace {
  /** The share of its pixels that the renderer should draw. */
  detail = 1;
  #drewAt = null;
  #lastCost = 0;
  #slow = 0;
  #quick = 0;
  #restUntil = 0;

  /** Call it in every animation frame. A drawing's cost is the wait for the next one. */
  mayDraw(now) {
    if (this.#drewAt !== null) {
      const cost = now - this.#drewAt, steadyCost = Math.min(cost, this.#lastCost); // one hitch is no trend
      [this.#drewAt, this.#lastCost] = [null, cost];
      if (steadyCost > STALL_MS) this.#restUntil = now + Math.min(2 * steadyCost, LONGEST_REST_MS);
      this.#adapt(steadyCost);
    }
    return now >= this.#restUntil;
  }

  drew(now) {
    this.#drewAt = now;
  }

  #adapt(cost) {
    this.#slow = cost > SLOW_MS ? this.#slow + cost : 0;
    this.#quick = cost < SLOW_MS / 2 ? this.#quick + cost : 0;
    const scale = this.#slow > 1000 ? 0.6 : this.#quick > 5000 ? 1.3 : 1;
    if (scale === 1) return;
    this.detail = Math.min(1, Math.max(LEAST_DETAIL, this.detail * scale));
    this.#slow = this.#quick = 0;
  }
}
