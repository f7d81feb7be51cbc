// Who this device is, and its requests to the program behind the page.

import { isPublished, transport } from "./transport.js";

// Published sites can share a host, and so its storage.
const PREFIX = isPublished ? new URL(".", location.href).pathname : "";

/** Stands in for the browser's storage where that is switched off. @type {Map<string, string>} */
const unstored = new Map();

/** @param {string} name */
export function remembered(name) {
  try {
    return localStorage.getItem(PREFIX + name) ?? unstored.get(name) ?? "";
  } catch {
    return unstored.get(name) ?? "";
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(PREFIX + name, value);
  } catch {
    unstored.set(name, value);
  }
}

/**
 * The host's link carries its token after a `#`, which no address in a log ever holds. A wrong one
 * takes nothing away. Returns whether this device is now the host.
 * @param {string} token
 */
export async function takeHostToken(token) {
  if ((await ask("device", { host: token })).isHost) remember("host", token);
  return remembered("host") === token || (await ask("device")).isHost;
}

/** The device's token holds its seats. It is 128 random bits, made on the first visit. */
export function identity() {
  if (!remembered("token")) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    remember("token", bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  const language = document.documentElement.lang;
  return { token: remembered("token"), host: remembered("host"), language };
}

/** The server said no. The message is its reason. */
export class Refusal extends Error {}

/**
 * @param {string} name
 * @param {object} [request]
 * @returns {Promise<any>}
 */
export async function ask(name, request = {}) {
  const body = JSON.stringify({ ...identity(), ...request });
  const { status, text } = await transport.request(name, body, encodeURI(remembered("host")));
  if (status !== 200) throw new Refusal(text);
  return JSON.parse(text);
}
