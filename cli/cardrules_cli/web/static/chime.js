// The sound that says that it is this device's turn, and the switch for it.

import { remember, remembered } from "./api.js";
import { h } from "./dom.js";
import { t } from "./words.js";

/** @type {AudioContext | undefined} */
let audio;

const isOn = () => remembered("sound") !== "off";

/** A browser lets a page make sounds only once it has been touched, so call this on a tap. */
export function allowSound() {
  if (isOn()) (audio ??= new AudioContext()).resume();
}

export function chime() {
  const context = audio;
  if (!isOn() || context?.state !== "running") return;
  [660, 880].forEach((frequency, n) => {
    const start = context.currentTime + 0.11 * n;
    const [tone, volume] = [new OscillatorNode(context, { frequency }), new GainNode(context)];
    volume.gain.setValueAtTime(0.08, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.35);
    tone.connect(volume).connect(context.destination);
    tone.start(start);
    tone.stop(start + 0.35);
  });
}

export function soundSwitch() {
  const onchange = () => {
    remember("sound", isOn() ? "off" : "on");
    allowSound();
  };
  const box = h("input.switch", { type: "checkbox", checked: isOn(), onchange });
  return h("label.sound", {}, box, t("Sound on my turn"));
}
