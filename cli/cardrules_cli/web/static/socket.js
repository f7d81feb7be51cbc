// The line to one table. It opens again by itself after a sleep, a lost network or a restart.

import { identity } from "./api.js";
import { leaving } from "./routes.js";
import { transport } from "./transport.js";

const FIRST_RETRY = 250;
const LONGEST_RETRY = 4_000;

export class Line {
  /** @type {Connection | null} */
  #connection = null;
  /** @type {Pile[]} */
  #piles = [];
  #retry = FIRST_RETRY;
  #isClosed = false;

  /**
   * @param {string} table
   * @param {(message: Message) => void} onMessage
   * @param {(isUp: boolean) => void} onChange
   */
  constructor(table, onMessage, onChange) {
    this.table = table;
    this.onMessage = onMessage;
    this.onChange = onChange;
    this.#open();
    leaving().addEventListener("abort", () => {
      this.#isClosed = true;
      this.#connection?.close();
    });
  }

  /**
   * Returns whether it could be sent.
   * @param {string} what
   * @param {object} [details]
   */
  send(what, details = {}) {
    return this.#connection?.send(JSON.stringify({ do: what, ...details })) ?? false;
  }

  #open() {
    if (this.#isClosed) return;
    const hello = JSON.stringify({ do: "hello", ...identity() });
    const [onText, onLost] = [this.#hear.bind(this), this.#lose.bind(this)];
    this.#connection = transport.connect(this.table, hello, onText, onLost);
  }

  /** @param {string} text */
  #hear(text) {
    /** @type {Message} */
    const message = JSON.parse(text);
    this.#retry = FIRST_RETRY;
    this.#isClosed = message.is === "closed";
    if (message.is === "view") {
      this.#piles = message.piles = message.piles.map((pile, n) => pile ?? this.#piles[n]);
    }
    this.onChange(true);
    this.onMessage(message);
  }

  #lose() {
    this.#connection = null;
    if (this.#isClosed) return;
    this.onChange(false);
    setTimeout(() => this.#open(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, LONGEST_RETRY);
  }
}
