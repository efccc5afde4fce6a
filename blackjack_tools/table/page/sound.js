// Every sound is synthesised here. Nothing starts until a switch is turned on.

const BEAT = 0.58;
// Two-five-one-six in F, as MIDI notes: a bar's walking bass, then its chord.
const BARS = [
  [[43, 45, 46, 47], [58, 62, 65, 69]],
  [[48, 43, 40, 42], [58, 62, 64, 69]],
  [[41, 45, 48, 49], [57, 60, 64, 67]],
  [[50, 45, 42, 44], [54, 60, 63, 69]],
];

let audio, hiss, effects, band;

function output(volume) {
  if (!audio) {
    audio = new AudioContext();
    hiss = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
    hiss.getChannelData(0).forEach((_, i, samples) => (samples[i] = Math.random() * 2 - 1));
  }
  audio.resume();
  const gain = new GainNode(audio, { gain: volume });
  gain.connect(audio.destination);
  return gain;
}

function strike(source, last, to, at, seconds, volume) {
  const envelope = new GainNode(audio, { gain: 0 });
  envelope.gain.setValueAtTime(0, at).linearRampToValueAtTime(volume, at + 0.005);
  envelope.gain.exponentialRampToValueAtTime(0.001, at + seconds);
  last.connect(envelope).connect(to);
  source.start(at);
  source.stop(at + seconds);
}

function tone(to, note, type, ...shape) {
  const source = new OscillatorNode(audio, { type, frequency: 440 * 2 ** ((note - 69) / 12) });
  strike(source, source, to, ...shape);
}

function brush(to, frequency, ...shape) {
  const source = new AudioBufferSourceNode(audio, { buffer: hiss });
  strike(source, source.connect(new BiquadFilterNode(audio, { type: "bandpass", frequency })), to, ...shape);
}

function playBar(to, count, start) {
  const [walk, chord] = BARS[count % BARS.length];
  walk.forEach((note, beat) => {
    const at = start + beat * BEAT;
    tone(to, note, "triangle", at, BEAT * 1.8, 0.9);
    brush(to, 8000, at, 0.25, 0.2);
    if (beat % 2) brush(to, 8000, at + (BEAT * 2) / 3, 0.1, 0.14);
  });
  for (const beat of count % 2 ? [2 / 3, 2] : [0, 5 / 3]) {
    for (const note of chord) tone(to, note, "sine", start + beat * BEAT, BEAT * 3, 0.2);
  }
}

export function switchEffects(on) {
  effects?.disconnect();
  effects = on ? output(0.5) : null;
  clink();
}

export function switchMusic(on) {
  clearInterval(band?.timer);
  band?.to.disconnect();
  if (!on) return;
  const to = output(0.12);
  let count = 0, next = 0;
  const keepAhead = () => {
    next = Math.max(next, audio.currentTime + 0.05);
    for (; next < audio.currentTime + 1.5; next += 4 * BEAT) playBar(to, count++, next);
  };
  band = { to, timer: setInterval(keepAhead, 300) };
}

export function flick(delayMs) {
  if (effects) brush(effects, 2600, audio.currentTime + delayMs / 1000, 0.11, 0.9);
}

export function clink() {
  if (effects) [103, 106, 104].forEach((note, i) => tone(effects, note, "sine", audio.currentTime + i * 0.05, 0.06, 0.35));
}
