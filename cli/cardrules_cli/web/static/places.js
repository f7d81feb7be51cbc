// Puts piles together: a numbered row, a trick, or lanes in which the players face each other.

import { h } from "./dom.js";
import { placeOf } from "./piles.js";

/** @typedef {import("./felt.js").Felt} Felt */

// In a row this short a card's place matters, so the gaps before it are drawn.
const SHORT_ROW = 7;
// A phone has room for so many lanes side by side.
const MOST_LANES = 3;

/**
 * @template T, K
 * @param {T[]} things
 * @param {(thing: T) => K} key
 */
export function groupedBy(things, key) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const thing of things) groups.set(key(thing), [...(groups.get(key(thing)) ?? []), thing]);
  return [...groups.values()];
}

/** @param {Pile} pile */
export const isLayered = ({ shape, position }) =>
  position !== null && (shape === "column" || shape === "grid");

/**
 * Each value keeps its own element. A row of tracks, such as dice, has its label once.
 * @param {Track[]} tracks
 * @param {Felt} felt
 */
export function tracksOf(tracks, felt) {
  /** @param {Track} track */
  const stem = ({ label, position }) => (position ? label.replace(/ \d+$/, "") : label);
  /** @param {Track} track */
  const value = (track) =>
    h("b", { "data-track": felt.view.tracks.indexOf(track) }, track.text || stem(track));
  return groupedBy(tracks, (track) => (track.position ? stem(track) : track)).flatMap((row) => {
    const isWhole = row.every(({ position, text }, n) => position === n + 1 && text.length === 1);
    return (isWhole ? [row] : row.map((track) => [track])).map(([first, ...rest]) =>
      h(
        "span.track",
        { class: first.pinned && "pinned" },
        first.text && `${rest.length || first.group !== null ? stem(first) : first.label} `,
        [first, ...rest].map(value),
      ),
    );
  });
}

/**
 * The piles of one owner, or of the middle. A numbered row is kept together.
 * @param {Pile[]} piles
 * @param {Track[]} tracks Those that belong with a pile are written under it.
 * @param {Felt} felt
 */
export function rowsOf(piles, tracks, felt) {
  const rows = groupedBy(piles, (pile) => (isLayered(pile) ? pile.group : null) ?? pile.name);
  return rows.map((row) => {
    const [first] = row;
    /** @param {number | null} position */
    const notes = (position) =>
      tracksOf(
        tracks.filter(
          (track) =>
            track.position === position && felt.pileBeside(track)?.name === row.at(-1)?.name,
        ),
        felt,
      );
    const title = felt.titleOf(first, isLayered(first) ? "" : first.label);
    if (!first.position) return placeOf(row, felt.marks, { caption: [...title, ...notes(null)] });
    const spots = groupedBy(row, (pile) => pile.position);
    const hasGaps = spots.length <= SHORT_ROW;
    const places = spots
      .filter((layers, n) =>
        (hasGaps ? spots.slice(n).flat() : layers).some((pile) => felt.isWanted(pile)),
      )
      .map((layers) => {
        const { position, numbered } = layers[layers.length - 1];
        const number = numbered && h("b.number", {}, String(position));
        layers.sort((a, b) => Number(a.open) - Number(b.open));
        return placeOf(layers, felt.marks, { caption: [number, ...notes(position)] });
      });
    const across = places.length > 4 ? Math.ceil(places.length / 2) : places.length;
    return h(
      ".pile-row",
      { class: `of-${first.shape}`, "--across": across, "data-key": `row ${first.zone}` },
      h(".places", {}, places),
      title.length > 0 && h("span.caption", {}, title),
    );
  });
}

/**
 * Zones that face each other or belong together, with their numbers.
 * @param {Pile[]} piles
 * @param {Track[]} tracks
 * @param {Felt} felt
 */
export function meetingOf(piles, tracks, felt) {
  if (piles.some((pile) => pile.position)) {
    /** @type {(thing: Pile | Track) => number} */
    const setOf = ({ position }) => Math.ceil((position ?? 1) / MOST_LANES);
    const sets = groupedBy(piles, setOf).map((some) =>
      lanesOf(
        some,
        tracks.filter((track) => setOf(track) === setOf(some[0])),
        felt,
      ),
    );
    return h(".meeting.in-lanes", {}, sets);
  }
  const ordered = [...piles].sort((a, b) => felt.distanceOf(a) - felt.distanceOf(b));
  const isTrick = piles.every((pile) => pile.shape === "front" && pile.name === piles[0].name);
  // With a card each, a place is kept for those who have yet to play.
  const isOneEach = isTrick && piles.every((pile) => pile.count < 2);
  const isDuel = isOneEach && piles.length === 2;
  const isCross = isOneEach && felt.view.plain && piles.length === 4;
  const shown = ordered.filter((pile) => isCross || isDuel || felt.isWanted(pile) || tracks.length);
  /** A number is written under the last pile of its owner's. @param {Track} track */
  const pileOf = (track) =>
    [...shown].reverse().find((pile) => `${pile.seats}` === `${track.seats}`) ?? shown[0];
  const places = shown.map((pile) => {
    const own = tracks.filter((track) => pileOf(track) === pile);
    const caption = [...felt.titleOf(pile, isTrick ? "" : pile.label), ...tracksOf(own, felt)];
    return placeOf([pile], felt.marks, {
      caption: [...caption, ...(pile.count ? gainOf(pile, felt.view) : [])],
    });
  });
  return h(".meeting", { class: isCross ? "cross" : !isTrick && "boxed" }, places);
}

/**
 * What a result has brought a card's owner, to show who took a trick or won a duel.
 * @param {{ seats: number[] }} owner
 * @param {View} view
 */
function gainOf({ seats }, { moment }) {
  const own = moment?.changes.filter((change) => `${change.seats}` === `${seats}`) ?? [];
  const gain = own.find(({ from, to }) => Number(to) > Number(from));
  if (!gain || !seats.length) return [];
  const by = Number((Number(gain.to) - Number(gain.from)).toPrecision(12));
  return [h("span.gain", {}, `${gain.label} +${by}`)];
}

/**
 * A column for each position. The others' cards are at its top, and the viewer's at its foot.
 * @param {Pile[]} piles
 * @param {Track[]} tracks
 * @param {Felt} felt
 */
function lanesOf(piles, tracks, felt) {
  const things = [...piles, ...tracks];
  const positions = [...new Set(things.flatMap((thing) => thing.position ?? []))];
  /** @param {{ seats: number[] }} owner */
  const depth = (owner) => (felt.distanceOf(owner) < 0 ? 0.5 : felt.distanceOf(owner));
  // The table's own band is always drawn, since it has the lanes' numbers.
  const owners = groupedBy([{ seats: [] }, ...things], ({ seats }) => `${seats}`);
  const bands = owners
    .map(([owner]) => owner)
    .sort((a, b) => depth(b) - depth(a))
    .flatMap((owner) => {
      /** @type {(position: number | null) => (thing: Pile | Track) => boolean} */
      const isAt = (position) => (thing) =>
        `${thing.seats}` === `${owner.seats}` && thing.position === position;
      const isShared = owner.seats.length === 0;
      const cells = positions.map((position) => {
        const lane = piles.filter((pile) => pile.position === position);
        const beneath = lane.map((pile) => `zone:${pile.zone}`);
        const own = lane.filter(isAt(position));
        const title = isShared && [(lane.find((pile) => pile.seats.length) ?? lane[0])?.label, " "];
        return h(
          ".cell",
          {
            class: isShared && "between",
            "data-settled": position === felt.view.moment?.position,
            "data-spots": JSON.stringify(beneath),
          },
          own.map((pile) => placeOf([pile], felt.marks, { beneath })),
          h(
            ".notes",
            {},
            title && h("span", {}, title, h("b.number", {}, String(position))),
            tracksOf(tracks.filter(isAt(position)), felt),
          ),
        );
      });
      const heading = [
        ...felt.titleOf(owner, ""),
        ...gainOf(owner, felt.view),
        ...tracksOf(tracks.filter(isAt(null)), felt),
        ...piles
          .filter(isAt(null))
          .map((pile) => placeOf([pile], felt.marks, { caption: pile.label })),
      ];
      const band = [heading.length > 0 && h(".caption", {}, heading), ...cells];
      return depth(owner) ? band : [...cells, band[0]];
    });
  return h(".lanes", { "--across": positions.length }, bands);
}
