// The guide says what to do now, and the dock has the buttons that do it. A button names its job
// in `data-do`. Its place never depends on its words or on what is selected.

import { cardAt, faceOf } from "./cards.js";
import { h, icon } from "./dom.js";
import { joined, t } from "./words.js";

/**
 * What the page adds to a view.
 * @typedef {object} Extras
 * @property {string} note A refusal's reason or a hint, in place of the prompt.
 * @property {string} hintedAction
 * @property {Record<string, string>} amounts By action, as typed.
 */

// On a phone, so many buttons sit side by side.
const MOST_ACROSS = 5;

/**
 * The guide, which goes above the hand, and the dock, which goes at the foot of the screen.
 * @param {import("./felt.js").Felt} felt
 * @param {Choice | null} choice
 * @param {Extras} extras
 * @returns {[HTMLElement, HTMLElement]}
 */
export function controlsOf(felt, choice, extras) {
  const { view, seats } = felt;
  const { note } = extras;
  if (view.moment) {
    const { more } = view.moment;
    const skip = more > 1 && act(".quiet.skip", "skip", t("Skip {count} more", { count: more }));
    return [guide(note), dock(row([act(".move.go-on", "read", t("Go on")), skip]))];
  }
  if (view.cover !== null) {
    const player = seats[view.cover].name;
    const cover = dock(
      h("h2", {}, t("Next to play: {player}. Everyone else, look away.", { player })),
      row([act(".move", "lift", t("I am {player}: show my cards", { player }))]),
    );
    cover.classList.add("covered");
    return [guide(note), cover];
  }
  if (choice) return choosing(felt, choice, extras);
  if (view.result && !view.lifted) {
    const isSeated = seats.some((seat) => seat.holder === "you");
    const another = window === top && h("a.quiet", { href: "#/" }, t("Another game"));
    return [guide(note), dock(row([isSeated && act(".move", "rematch", t("Rematch")), another]))];
  }
  const players = joined(view.waiting.map((seat) => seats[seat].name));
  return [
    guide(note, [players && h("span.turn", {}, t("Waiting for {players}", { players }))]),
    dock(view.lifted && row([act(".move", "hide", t("Hide my cards"))])),
  ];
}

/** @param {import("./dom.js").Child[]} parts */
const dock = (...parts) => h(".dock", {}, parts);

/**
 * @param {string} selector
 * @param {string} job
 * @param {string} label
 */
const act = (selector, job, label) =>
  h(`button${selector}`, { "data-do": job, "data-key": job }, label);

/** @param {import("./dom.js").Child[]} buttons */
function row(buttons) {
  const count = buttons.filter(Boolean).length;
  const across = Math.ceil(count / Math.ceil(count / MOST_ACROSS));
  return count > 0 && h(".commits", { "--across": across, "--count": count }, buttons);
}

/**
 * @param {string} note
 * @param {import("./dom.js").Child[]} [words] With none, it takes no room.
 * @param {import("./dom.js").Child[]} [tools]
 */
function guide(note, words, tools = []) {
  const said = note
    ? h("p.note", {}, note)
    : h("p.prompt", {}, words?.some(Boolean) && h("span", {}, words));
  return h(".guide", { class: !words && "low" }, h(".said", {}, said), tools);
}

/**
 * @param {import("./felt.js").Felt} felt
 * @param {Choice} choice
 * @param {Extras} extras
 * @returns {[HTMLElement, HTMLElement]}
 */
function choosing(felt, choice, { note, hintedAction, amounts }) {
  const { view } = felt;
  const card = choice.chosen.flatMap((spot) => cardAt(spot) ?? []).at(-1);
  /**
   * @param {string} job
   * @param {Parameters<typeof icon>[0]} picture
   * @param {string} label
   * @param {unknown} isNeeded
   */
  const tool = (job, picture, label, isNeeded) =>
    h(
      "button.quiet.round",
      { "data-do": job, "data-key": job, "aria-label": label, title: label, disabled: !isNeeded },
      icon(picture),
    );
  const tools = [
    !view.plain && tool("enlarge", "enlarge", t("See the card large"), card),
    tool("clear", "close", t("Choose again"), choice.chosen.length),
  ];
  const isShared = felt.seats.filter((seat) => seat.holder === "you").length > 1;
  // On a shared device, the prompt begins with the name.
  const turn = isShared ? "" : t("Your turn.");
  const text = faceOf(card)?.text;
  const isReady = !choice.next.length || choice.buttons.some(hasPicks);
  const words = text
    ? [
        h("strong", {}, `${faceOf(card)?.name}: `),
        text,
        !isReady && h("strong", {}, ` ${choice.prompt}`),
      ]
    : [view.waiting.length > 0 && h("strong.turn.yours", {}, turn), ` ${choice.prompt}`];
  // With a selection that no button takes, the reason need not be asked for.
  const isStuck = choice.chosen.length && choice.buttons.every(({ moves }) => !moves.length);
  const reason = isStuck && !choice.next.length && choice.buttons.find((each) => each.refused);
  return [
    guide(note || (reason ? reason.reason : ""), words, tools),
    dock(
      choice.options.length > 0 &&
        h(
          ".all-options",
          {},
          choice.options.map((options) => optionsOf(options, felt)),
        ),
      ...choice.buttons.map((button) => amountOf(button, amounts)),
      row(choice.buttons.map((button) => commitButton(button, choice, amounts, hintedAction))),
    ),
  ];
}

/**
 * Buttons that only select. A category's has the score of the card to be played.
 * @param {Choice["options"][number]} options
 * @param {import("./felt.js").Felt} felt
 */
function optionsOf({ label, values }, { marks, large }) {
  const scores = faceOf(large?.cards[0])?.fields ?? {};
  const buttons = values.map(({ spot, label: words }) => {
    const score = spot.startsWith("category:") && scores[spot.slice("category:".length)]?.[1];
    const button = marks.button(".pick", [spot], "");
    button.append(h("span", {}, words), score ? h("b", {}, ` ${score}`) : "");
    return button;
  });
  // A guess at the room that its longest word needs. `fitWords` mends it if it is too little.
  const words = buttons.flatMap((button) => button.textContent.split(" "));
  const width = Math.min(
    Math.max(...words.map((word) => 6.5 * word.length + 10), 39) + (large ? 26 : 0),
    108,
  );
  const named = { role: "group", "aria-label": label, "data-key": `options ${values[0]?.spot}` };
  return h(".options", { ...named, "--width": `${width}px`, "--count": values.length }, buttons);
}

/** @param {Button} button */
const hasPicks = ({ moves }) => moves.some((move) => move.includes(" "));

/**
 * The amount that a button would send.
 * @param {Button} button
 * @param {Extras["amounts"]} amounts
 */
export const amountFor = ({ action, amount }, amounts) =>
  amount ? (amounts[action] ?? String(amount.fewest)) : "";

/**
 * @param {Button} button
 * @param {Extras["amounts"]} amounts
 */
function amountOf(button, amounts) {
  const { action, amount, label } = button;
  if (!amount || amount.fewest === amount.most) return null;
  /** @param {string} type */
  const field = (type) =>
    h("input", {
      type,
      min: amount.fewest,
      max: amount.most,
      value: amountFor(button, amounts),
      "aria-label": label,
      "data-key": `${type} ${action}`,
      "data-amount": action,
    });
  return h(".amount", { "data-key": `amount ${action}` }, field("range"), field("number"));
}

/**
 * One that cannot be used is dimmed but not disabled, so that a tap can ask why.
 * @param {Button} button
 * @param {Choice} choice
 * @param {Extras["amounts"]} amounts
 * @param {string} hintedAction
 */
function commitButton(button, { buttons }, amounts, hintedAction) {
  const { action, label, moves, reason, confirm } = button;
  const words = `${label} ${amountFor(button, amounts)}`.trim();
  const element = h(
    confirm ? "button.quiet" : "button.move",
    {
      "data-do": "commit",
      "data-action": action,
      "data-key": `action ${action}`,
      "aria-disabled": !moves.length && "true",
      title: !moves.length && reason,
    },
    h("span", {}, words),
  );
  // Beside a move that is made by selecting, one such as "pass" must not look like the thing to do.
  const selects = buttons.some((each) => hasPicks(each) || !(each.moves.length || each.refused));
  element.classList.toggle("lesser", selects && moves.length > 0 && !hasPicks(button));
  element.classList.toggle("hinted", action === hintedAction);
  return element;
}
