import { Cell } from "../cell.js";
import { deviceId } from "../choices.js";
import { report, Trouble } from "../troubles.js";

const REASONS = {
  NotAllowedError: "microphone_denied",
  SecurityError: "microphone_denied",
  NotFoundError: "microphone_missing",
  OverconstrainedError: "microphone_missing",
};

async function capture() {
  if (!isSecureContext) throw new Trouble("insecure");
  const audio = { echoCancellation: true, noiseSuppression: true, autoGainControl: true };
  // Browsers treat a device that is merely preferred as a hint, so insist on one that is there.
  const chosen = (await microphones()).find((device) => device.deviceId === deviceId.value);
  if (chosen) audio.deviceId = { exact: chosen.deviceId };
  try {
    return (await navigator.mediaDevices.getUserMedia({ audio })).getAudioTracks()[0];
  } catch (error) {
    throw new Trouble(REASONS[error.name] ?? "microphone_busy");
  }
}

/** The microphones that the browser will name, which is none before the user has allowed one. */
export async function microphones() {
  const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
  return devices.filter(
    ({ kind, deviceId, label }) => kind === "audioinput" && label && deviceId !== "default",
  );
}

/** The chosen microphone. `track` is null while it is closed. */
export class Microphone {
  track = new Cell(null);
  #request = null;

  constructor() {
    deviceId.onChange(() => this.track.value && this.open().catch(report));
  }

  async open() {
    this.close(); // phones can't hold two open
    const request = (this.#request = capture());
    const track = await request;
    if (request !== this.#request) return track.stop(); // closed while the browser was asking
    track.onended = () => {
      this.close();
      report(new Trouble("microphone_lost"));
    };
    this.track.value = track;
  }

  close() {
    this.#request = null;
    this.track.value?.stop();
    this.track.value = null;
  }
}
