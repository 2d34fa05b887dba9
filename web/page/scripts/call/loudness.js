const INTERVAL_MS = 60;
const FLOOR_DB = -55;
const CEILING_DB = -15;
const MOST_SAMPLES = 32_768; // that an analyser holds

let context;

/** Calls `show` with the loudness, from 0 to 1, of whichever track the returned function is given. */
export function loudnessMeter(show) {
  let followed = null;
  let stop = null;
  return (track) => {
    if (track === followed) return;
    stop?.();
    show(0);
    followed = track;
    stop = track && measure(track, INTERVAL_MS, (decibels) => show(loudness(decibels)));
  };
}

function loudness(decibels) {
  return Math.min(1, Math.max(0, (decibels - FLOOR_DB) / (CEILING_DB - FLOOR_DB)));
}

/** Calls `hear` with the track's level in dBFS at each interval, until the returned function is called. */
export function measure(track, intervalMs, hear) {
  context ??= new AudioContext();
  context.resume();
  const source = context.createMediaStreamSource(new MediaStream([track]));
  const fftSize = 2 ** Math.round(Math.log2((context.sampleRate * intervalMs) / 1000));
  const analyser = source.connect(new AnalyserNode(context, { fftSize: Math.min(fftSize, MOST_SAMPLES) }));
  const samples = new Float32Array(analyser.fftSize);
  const timer = setInterval(() => {
    if (context.state !== "running") return; // it would pass for silence
    analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    hear(10 * Math.log10(power));
  }, intervalMs);
  return () => {
    clearInterval(timer);
    source.disconnect();
  };
}
