// Lays a view out. Each pile and track is drawn in one place:
//
//   the others    a plate each: name, numbers, last call, and piles that show only backs
//   the notices   the shared numbers, statuses, and shared piles that show only backs
//   the middle    all that lies face up: the others' at the top, then shared, then the viewer's
//   the near edge the hand that the viewer plays from, and their plate

import { callsTable, die } from "./calls.js";
import { cardAt, stillCard } from "./cards.js";
import { h, icon } from "./dom.js";
import { MOST_CROWDED } from "./fitting.js";
import { NO_MARKS } from "./marks.js";
import { facesIn, foldedOf, isPickedFrom, nameOf, namesOf, placeOf } from "./piles.js";
import { groupedBy, isLayered, meetingOf, rowsOf, tracksOf } from "./places.js";
import { joined, t } from "./words.js";

/** @typedef {"meeting" | "hand" | "large" | "closed" | "open" | "folded" | "nowhere"} Where */

// A plate has room for this many known cards in a hand, when several plates share the edge.
const MOST_KNOWN = 3;

export class Felt {
  /**
   * @param {View} view
   * @param {Seat[]} seats
   * @param {import("./marks.js").Marks} marks
   * @param {number} crowding 0 if there is room for everything, up to `MOST_CROWDED`.
   */
  constructor(view, seats, marks, crowding) {
    this.view = view;
    this.seats = seats;
    this.marks = marks;
    // Somebody who only looks on sits behind the first seat.
    const near = view.seat ?? 0;
    /** The seats in the order of play, from the near one. */
    this.round = seats.map((_, n) => (near + n) % seats.length);
    const told = [...view.remarks, ...(view.moment?.shown ?? [])];
    /** The cards that are drawn beside the words. */
    this.laidOut = new Set(view.moment ? told.flatMap(({ groups }) => groups.flat()) : []);
    this.crowding = crowding;
    this.places = view.piles.map((pile) => {
      const where = this.#whereIs(pile);
      const makesWay = where === "hand" && view.moment && !view.plain && crowding === MOST_CROWDED;
      return makesWay || (where === "open" && this.#isFolded(pile)) ? "folded" : where;
    });
    this.hand = this.pilesIn("hand").at(0);
    this.large = this.pilesIn("large").at(0);
  }

  /**
   * @param {Where} where
   * @returns {Pile[]}
   */
  pilesIn(where) {
    return this.view.piles.filter((_, n) => this.places[n] === where);
  }

  /**
   * @param {Pile} pile
   * @returns {Where}
   */
  #whereIs(pile) {
    const { view, marks } = this;
    if (this.#isMeeting(pile)) return "meeting";
    const faces = facesIn(pile);
    if (pile.position) {
      const row = view.piles.filter(
        (other) =>
          `${other.seats}` === `${pile.seats}` &&
          (other.name === pile.name || (pile.group !== null && other.group === pile.group)),
      );
      return row.some((other) => this.isWanted(other)) ? "open" : "nowhere";
    }
    if (!this.isWanted(pile)) return "nowhere";
    const isOwned = this.distanceOf(pile) >= 0;
    if ((isOwned || !pile.open) && this.#isLaidOut(pile)) return "closed";
    const isOwn = pile.seats.length === 1 && pile.seats[0] === view.seat;
    if (isOwn && pile.main) return "hand";
    // A top card that only its owner sees is the one to play with.
    const isSecret = !view.piles.some(
      (other) => other !== pile && other.name === pile.name && other.open,
    );
    if (isOwn && !view.plain && pile.shape === "stack" && faces.length && isSecret)
      return view.choice || !(view.moment || view.result || this.#isMet()) ? "large" : "folded";
    if (pile.facts || (pile.shape !== "stack" && isPickedFrom(pile, marks))) return "open";
    if (!isOwned) return faces.length || pile.open || this.#liesBesideFaces() ? "open" : "closed";
    const room = !view.plain || pile.open || !pile.main ? 0 : MOST_KNOWN;
    const fits = faces.length <= (this.seats.length < 3 ? room * 5 : room);
    return fits && (pile.count || !pile.open) ? "closed" : "open";
  }

  /**
   * On a crowded table, a pile that is not in play now becomes a button that shows its cards.
   * @param {Pile} pile
   */
  #isFolded(pile) {
    const { view, marks, crowding } = this;
    const isInPlay = isPickedFrom(pile, marks) || marks.targets.has(`zone:${pile.zone}`);
    if (isInPlay || pile.position || pile.group !== null || pile.facts) return false;
    if (pile.shape === "hand" && !pile.open) return crowding > 0;

    const isRead = view.moment?.shown.length || this.laidOut.size;
    return (
      crowding === MOST_CROWDED && !view.plain && pile.count > 0 && Boolean(isRead || this.#isMet())
    );
  }

  /**
   * Whether all of its cards are drawn beside the words, so that it need show only its count.
   * @param {Pile} pile
   */
  #isLaidOut(pile) {
    return pile.count > 0 && pile.cards.every((card) => card && this.laidOut.has(card));
  }

  /** Whether any cards face each other. */
  #isMet() {
    return this.view.piles.some((pile) => pile.count && this.#isMeeting(pile));
  }

  /** Whether plain cards are turned up on a shared stack, so that a stock belongs next to it. */
  #liesBesideFaces() {
    const { plain, piles } = this.view;
    return plain && piles.some((pile) => pile.shape === "stack" && pile.kept && !pile.seats.length);
  }

  /**
   * Whether it is drawn across the middle, with what it faces or belongs with.
   * @param {Pile | Track} thing
   */
  #isMeeting(thing) {
    const { group } = thing;
    if (group === null) return "shape" in thing && thing.shape === "front";
    const piles = this.view.piles.filter((pile) => pile.group === group);
    const isAcross = piles.some((pile) => pile.shape === "front" || !pile.seats.length);
    const isOneRow = piles.every(
      (pile) => pile.position && !pile.seats.length && pile.name === piles[0].name,
    );
    return isAcross && !isOneRow && !piles.every(isLayered);
  }

  /** @param {Pile} pile */
  isWanted(pile) {
    return pile.count > 0 || pile.kept || this.marks.targets.has(`zone:${pile.zone}`);
  }

  /**
   * How many seats round from the near one its nearest owner sits, or -1 if all share it.
   * @param {{ seats: number[] }} thing
   */
  distanceOf({ seats }) {
    if (seats.length > 1 && seats.length === this.seats.length) return -1;
    return this.round.findIndex((seat) => seats.includes(seat));
  }

  /**
   * The open pile that a track is written under, if any.
   * @param {Track} track
   */
  pileBeside({ group, seats, position }) {
    const isBeside = (/** @type {Pile} */ pile) =>
      pile.group === group && `${pile.seats}` === `${seats}` && pile.position === position;
    if (group === null) return undefined;
    return this.pilesIn("open")
      .filter((pile) => isBeside(pile) && this.isWanted(pile))
      .at(-1);
  }

  /**
   * The tracks that are not drawn with a pile.
   * @param {(track: Track) => boolean} isHere
   */
  #looseTracks(isHere) {
    const isWithPile = (/** @type {Track} */ track) =>
      this.#meetings().some(([pile]) => pile.group !== null && pile.group === track.group) ||
      this.pileBeside(track);
    return tracksOf(
      this.view.tracks.filter((track) => isHere(track) && !isWithPile(track)),
      this,
    );
  }

  #meetings() {
    const meetings = groupedBy(this.pilesIn("meeting"), (pile) => pile.group ?? pile.name);
    return meetings.filter((piles) => piles.some((pile) => this.isWanted(pile)));
  }

  /**
   * A caption that says whose something is.
   * @param {{ seats: number[] }} thing
   * @param {string} label
   */
  titleOf(thing, label) {
    const owners = this.distanceOf(thing) < 0 ? [] : thing.seats;
    const names = joined(owners.map((seat) => this.seats[seat].name));
    const owner = h("span.owner", { "data-colour": owners[0] % 8 }, names);
    return [names && owner, label && h("span.label", {}, label)].flatMap((part) => part || []);
  }

  /**
   * Piles that show only their backs, and how many cards they hold.
   * @param {number} distance
   */
  #closedPiles(distance) {
    const piles = this.pilesIn("closed").filter((pile) => this.distanceOf(pile) === distance);
    const folded = this.pilesIn("folded").filter((pile) => this.distanceOf(pile) === distance);
    const closed = piles.map((pile) => {
      const isTold = this.#isLaidOut(pile);
      const mostBacks = pile.main ? 8 : 1;
      const manner = { caption: !pile.main && nameOf(pile), mostBacks };
      // One that no move names is too small to tap.
      const isTarget =
        this.marks.targets.has(`zone:${pile.zone}`) || isPickedFrom(pile, this.marks);
      const place = placeOf(
        [isTold ? { ...pile, cards: [null], melds: [], copies: [] } : pile],
        isTarget ? this.marks : NO_MARKS,
        manner,
      );
      place.classList.add("closed", pile.main ? "held" : "aside");
      return place;
    });
    return [...closed, ...folded.map(foldedOf)];
  }

  /** The other players, as three sides of the table. */
  others() {
    const others = this.round.slice(1).map((seat) => this.player(seat));
    const side = others.length > 2 ? Math.floor((others.length + 1) / 3) : 0;
    const across = Math.ceil(others.length / Math.ceil(others.length / 4));
    return h(
      ".others",
      {
        class: others.length > 1 && "several-others",
        "data-across": across,
        "--across": across || 1,
      },
      h(".side.left", { "data-key": "left" }, others.slice(0, side)),
      h(".side.top", { "data-key": "top" }, others.slice(side, others.length - side)),
      h(".side.right", { "data-key": "right" }, others.slice(others.length - side)),
    );
  }

  /** @param {number} seat */
  player(seat) {
    const { view, marks } = this;
    const { name, holder, present } = this.seats[seat];
    const spot = `seat:${seat}`;
    const plate = marks.tappable.has(spot) ? marks.button(".plate", [spot], "") : h(".plate");
    const isAway = holder === "nobody" || (holder === "other" && !present);
    const notes = [
      seat === view.seat && this.hand?.note,
      view.partners.includes(seat) && t("partner"),
      isAway && t("(away)"),
    ];
    const tracks = this.#looseTracks(
      (track) => track.seats.includes(seat) && this.distanceOf(track) >= 0,
    );
    plate.append(
      h(
        "span.avatar",
        { "data-colour": seat % 8, "aria-hidden": "true" },
        holder === "bot" ? icon("bot") : [...name][0].toUpperCase(),
      ),
      h("span.name", {}, name),
      h(
        "span.tracks",
        {},
        tracks,
        notes.map((note) => note && h("span.track", {}, note)),
      ),
    );
    const call = seat !== view.seat && view.calls.filter((each) => each.seat === seat).at(-1);
    return h(
      "section.player",
      {
        class: view.waiting.includes(seat) && "to-move",
        "data-seat": seat,
        "data-key": spot,
        "aria-label": `${seat + 1}. ${name}`,
      },
      plate,
      h(
        ".belongings",
        {},
        this.#closedPiles(this.round.indexOf(seat)),
        call && h("span.bubble", {}, call.text),
      ),
    );
  }

  /** What everybody needs in sight, even when the middle scrolls. */
  notices() {
    const tracks = this.#looseTracks((track) => this.distanceOf(track) < 0);
    const statuses = this.view.statuses.map((status) => h("p.status", {}, status));
    return h(".notices", {}, this.#closedPiles(-1), tracks, statuses);
  }

  /** The cards that a move can name, and that lie nowhere in sight: a guess, or a search. */
  #cardsToName() {
    const inSight = new Set(
      this.view.piles.flatMap((pile) => [...pile.cards, ...(pile.copies ?? []).flat()]),
    );
    const named = [...this.marks.targets].flatMap((spot) => cardAt(spot) ?? []);
    const cards = named.filter((card) => !inSight.has(card));
    return cards.length ? [namesOf(cards, this.marks)] : [];
  }

  middle() {
    const { view } = this;
    const byOwner = groupedBy(this.pilesIn("open"), (pile) => `${pile.seats}`);
    byOwner.sort(([a], [b]) => this.distanceOf(a) - this.distanceOf(b));
    /** @param {(distance: number) => boolean} isHere */
    const places = (isHere) =>
      byOwner
        .filter(([pile]) => isHere(this.distanceOf(pile)))
        .flatMap((piles) => {
          const tracks = view.tracks.filter((track) => `${track.seats}` === `${piles[0].seats}`);
          return rowsOf(piles, tracks, this);
        });
    const meetings = this.#meetings().map((piles) => {
      const [{ group }] = piles;
      const tracks = view.tracks.filter((track) => group !== null && track.group === group);
      return meetingOf(piles, tracks, this);
    });
    const large = this.large && placeOf([this.large], this.marks);
    large?.classList.add("large");
    const shared = [
      ...this.#cardsToName(),
      ...places((distance) => distance < 0),
      ...view.rolls.map(die),
    ];
    const hasCalls = !meetings.length && !shared.length && !large && !view.moment && !view.result;
    return h(
      ".middle",
      { role: "group", "aria-label": t("The middle of the table") },
      h(
        ".centred",
        { class: (large || meetings.length > 0 || view.category) && "has-focus" },
        h(
          ".band.far",
          { "data-key": "far" },
          places((distance) => distance > 0),
        ),
        h(".band.shared", { "data-key": "shared" }, large, meetings, shared),
        hasCalls && callsTable(view.calls, this.seats),
        h(
          ".band.mine",
          { "data-key": "mine" },
          places((distance) => distance === 0),
        ),
      ),
    );
  }

  /**
   * A card, or all the cards of a zone, large enough to read.
   * @param {CardId | number} what
   */
  enlarged(what) {
    if (typeof what === "string") return h(".enlarged.one", {}, stillCard(what));
    const [pile] = this.view.piles.filter(({ zone }) => zone === what);
    const title = h("p.caption", {}, this.titleOf(pile, nameOf(pile)));
    const place = placeOf([pile], NO_MARKS, { mostBacks: 1 });
    return h(
      ".enlarged.several",
      { tabindex: 0, role: "group", "aria-label": pile.label },
      title,
      place,
    );
  }

  /** The hand that the viewer plays from. `fitTable` sizes it. */
  ownHand() {
    if (!this.hand?.count) return null;
    const pile = placeOf([this.hand], this.marks, { mostBacks: Infinity, isHeld: true });
    pile.classList.add("own", this.view.plain && !this.hand.facts ? "fanned" : "apart");
    return pile;
  }
}
