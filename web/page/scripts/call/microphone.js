import { Cell } from "../cell.js";
import { deviceId } from "../choices.js";
import { report, resolve, Trouble } from "../troubles.js";

const REASONS = {
  NotAllowedError: "microphone_denied",
  SecurityError: "microphone_denied",
  NotFoundError: "microphone_missing",
  OverconstrainedError: "microphone_missing",
};
const FAULTS = [...Object.values(REASONS), "microphone_busy", "microphone_lost"];
const STAND_INS = ["microphone_substituted", "microphone_replaced"];
const SHORTEST_LIFE_MS = 1000;
// Voices are told apart by level, and gain control lifts a television to the caller's in seconds.
const PROCESSING = { echoCancellation: true, noiseSuppression: true, autoGainControl: false };

async function capture(constraints) {
  if (!isSecureContext) throw new Trouble("insecure");
  try {
    const audio = { ...PROCESSING, ...constraints };
    return (await navigator.mediaDevices.getUserMedia({ audio })).getAudioTracks()[0];
  } catch (error) {
    throw new Trouble(REASONS[error.name] ?? "microphone_busy");
  }
}

/**
 * A device that is not `exact` is only a hint. Nor can it be looked for first: Firefox and Safari
 * list no device's id until the page has captured, so only asking for it tells whether it is there.
 */
async function captureChosen() {
  if (!deviceId.value) return { track: await capture() };
  try {
    return { track: await capture({ deviceId: { exact: deviceId.value } }) };
  } catch (trouble) {
    if (trouble.reason !== "microphone_missing") throw trouble;
    return { track: await capture(), substitute: true };
  }
}

/** The microphones that the browser will name, which is none before the user has allowed one. */
export async function microphones() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(
    ({ kind, deviceId, label }) => kind === "audioinput" && label && deviceId !== "default",
  );
}

/** Whether the device to use, be it the chosen one or the default, is another than this track's. */
async function hasBetterThan(track) {
  const devices = await navigator.mediaDevices.enumerateDevices();
  const inputs = devices.filter(({ kind }) => kind === "audioinput"); // the default comes first
  if (deviceId.value) return inputs.some((device) => device.deviceId === deviceId.value);
  return inputs.length > 0 && inputs[0].groupId !== track.getSettings().groupId;
}

/**
 * The chosen microphone. While that is unplugged, the system's default stands in for it.
 * `track` is null while it is closed, or there is none to be had.
 */
export class Microphone {
  track = new Cell(null);
  #request = null; // the latest, from opening until closing
  #standsIn = false;
  #endedAt = -Infinity;

  constructor() {
    deviceId.onChange(() => this.#request && this.open().catch(report));
    navigator.mediaDevices?.addEventListener("devicechange", () => this.#lookAgain());
  }

  async open() {
    this.close();
    const request = (this.#request = captureChosen());
    try {
      await this.#take(request);
    } catch (trouble) {
      if (request === this.#request) this.#request = null;
      throw trouble;
    }
  }

  /** Opens it afresh, and the page shows no gap. If that fails, it waits for a device to come. */
  async reopen() {
    this.track.value?.stop(); // phones can't hold two open
    const request = (this.#request = captureChosen());
    try {
      await this.#take(request);
    } catch (trouble) {
      if (request !== this.#request) return;
      this.#lose(trouble.reason === "microphone_missing" ? new Trouble("microphone_lost") : trouble);
    }
  }

  close() {
    if (this.#request) resolve("microphone_lost");
    this.#request = null;
    this.#release();
  }

  async #take(request) {
    const { track, substitute } = await request;
    if (request !== this.#request) return track.stop(); // closed while the browser was asking
    track.onended = () => this.#replace(track);
    this.track.value = track;
    resolve(...FAULTS);
    // The default may be a stand-in too, which only `#replace` knows.
    if (deviceId.value) this.#standIn(substitute && new Trouble("microphone_substituted"));
  }

  async #replace(ended) {
    const keepsEnding = performance.now() - this.#endedAt < SHORTEST_LIFE_MS;
    this.#endedAt = performance.now();
    if (keepsEnding) return this.#lose(new Trouble("microphone_lost"));
    await this.reopen();
    const { label } = this.track.value ?? ended;
    if (deviceId.value || label === ended.label) return;
    this.#standIn(new Trouble("microphone_replaced", { detail: label }));
  }

  async #lookAgain() {
    const [request, track] = [this.#request, this.track.value];
    if (!request) return;
    if (track && !(this.#standsIn && (await hasBetterThan(track)))) return;
    if (request !== this.#request) return;
    this.#standIn(null);
    await this.reopen();
  }

  /** Says that another device stands in, or with no notice, that none does. */
  #standIn(notice) {
    if (notice) report(notice);
    else if (this.#standsIn) resolve(...STAND_INS);
    this.#standsIn = Boolean(notice);
  }

  #lose(trouble) {
    this.#release();
    report(trouble);
  }

  #release() {
    this.#standIn(null);
    this.track.value?.stop();
    this.track.value = null;
  }
}
