// Keeps a game going through what a browser does to its tab.

/** What the game does about its tab. */
export interface TabHandlers {
  /** Runs about 30 times a second, even in a hidden tab. */
  tick(): void;
  /** The page is closing. */
  leave(): void;
  /** The page is going into the tab's history, from which Back may resume it. */
  suspend(): void;
  resume(): void;
}

const TICK_MS = 33;

/** Calls the handlers until the function that it returns is called. */
export function watchTab({ tick, leave, suspend, resume }: TabHandlers): () => void {
  const watching = new AbortController(), { signal } = watching;
  addEventListener('pagehide', ({ persisted }) => (persisted ? suspend() : leave()), { signal });
  addEventListener('pageshow', ({ persisted }) => persisted && resume(), { signal });

  // A hidden tab gets no animation frames, and one timer a second or a minute. A worker's timer keeps time.
  // The worker waits for each answer, so that ticks do not pile up behind a busy or frozen page. Its
  // script is a blob, which needs no help from a bundler.
  const source = `onmessage = () => setTimeout(() => postMessage(0), ${TICK_MS});`;
  const script = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
  signal.addEventListener('abort', () => URL.revokeObjectURL(script));
  const useTimer = () => {
    console.warn('The page may not start a worker, so a hidden tab will lose its connection. Its Content-Security-Policy needs "worker-src blob:".');
    const timer = setInterval(tick, TICK_MS);
    signal.addEventListener('abort', () => clearInterval(timer));
  };
  try {
    const worker = new Worker(script);
    worker.onerror = useTimer;
    worker.onmessage = () => {
      worker.postMessage(0);
      tick();
    };
    worker.postMessage(0);
    signal.addEventListener('abort', () => worker.terminate());
  } catch {
    useTimer();
  }
  return () => watching.abort();
}
