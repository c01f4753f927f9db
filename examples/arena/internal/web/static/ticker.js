// A hidden tab gets no animation frames and about one timer a second. A worker's timer keeps time.
setInterval(() => postMessage(null), 33);
