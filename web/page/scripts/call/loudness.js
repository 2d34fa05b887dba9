const INTERVAL_MS = 60;
const FLOOR_DB = -55;
const CEILING_DB = -15;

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
    stop = track && measure(track, show);
  };
}

function measure(track, show) {
  context ??= new AudioContext();
  context.resume();
  const source = context.createMediaStreamSource(new MediaStream([track]));
  const analyser = source.connect(context.createAnalyser());
  const samples = new Float32Array(analyser.fftSize);
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const power = samples.reduce((sum, sample) => sum + sample * sample, 0) / samples.length;
    const level = (10 * Math.log10(power) - FLOOR_DB) / (CEILING_DB - FLOOR_DB);
    show(Math.min(1, Math.max(0, level)));
  }, INTERVAL_MS);
  return () => {
    clearInterval(timer);
    source.disconnect();
  };
}
