// Runs in the page under test. It listens to the table's socket, and measures what is drawn.

(() => {
  // WCAG's least target, and the least for a button with words on it.
  const [CARD_TARGET, BUTTON_TARGET, LEAST_FONT] = [24, 38, 10];
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const heard = { faces: {}, view: null, choice: null };
  let socket, onPong;

  window.WebSocket = class extends WebSocket {
    constructor(...details) {
      super(...details);
      socket = this;
      Object.assign(heard, { view: null, choice: null });
      this.addEventListener("message", ({ data }) => {
        const message = JSON.parse(data);
        if (message.is === "pong") onPong?.();
        if (message.is === "choice") heard.choice = message.choice;
        if (message.is !== "view") return;
        const { faces, back, ...view } = message;
        view.piles = view.piles.map((pile, n) => pile ?? heard.view.piles[n]);
        Object.assign(heard.faces, faces, back && { back: { small: back, full: back } });
        Object.assign(heard, { view, choice: view.choice });
      });
    }
  };

  // The page ignores a tap that follows a change too closely, so each look moves its clock on.
  let skipped = 0;
  const now = performance.now.bind(performance);
  performance.now = () => now() + skipped;

  /** Waits until the page has drawn all that the host has sent. */
  async function settle() {
    while (socket?.readyState !== WebSocket.OPEN || !heard.view)
      await new Promise((resolve) => setTimeout(resolve, 10));
    await new Promise((resolve) => {
      onPong = resolve;
      socket.send('{"do": "ping"}');
    });
    // Banners and the like resize the table, which is then fitted again before the next frame.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    for (const animation of document.getAnimations()) animation.finish();
    skipped += 1000;
  }

  const plainly = (svg) => {
    const copy = svg.cloneNode(true);
    for (const each of all("[class]", copy)) each.removeAttribute("class");
    return copy;
  };
  const [compared, sources] = [new WeakMap(), new Map()];
  function parsed(text) {
    const read = () => new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    return sources.get(text) ?? sources.set(text, plainly(read())).get(text);
  }

  /** The card whose face is really painted on this element: its id, null for a back, or "?". */
  function faceOn(card) {
    const [svg, id] = [card.querySelector("svg"), card.dataset.card ?? null];
    const face = heard.faces[id ?? "back"];
    if (!svg || !face) return "?";
    const isIt = (text) => parsed(text).isEqualNode(plainly(svg));
    if (compared.get(svg) !== id && ![face.small, face.full].some(isIt)) return "?";
    compared.set(svg, id);
    return id;
  }

  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const shown = (selector, root) => all(selector, root).filter(isShown);
  const numberIn = (element) => element && Number(element.textContent.replace("×", ""));

  function drawn() {
    const piles = shown(".felt [data-zones]").map((pile) => {
      const cards = shown(".card", pile);
      const counted = cards.reduce(
        (sum, card) => sum + (numberIn(shown(".count", card)[0]) ?? 1),
        0,
      );
      return {
        zones: pile.dataset.zones.split(" ").map(Number),
        cards: cards.map(faceOn),
        count: numberIn(shown(".cards > .count", pile)[0]) ?? counted,
        marked: [...new Set(all(".in-play", pile).map((row) => row.dataset.category))],
      };
    });
    return {
      piles,
      folded: shown(".folded").map((it) => [
        Number(it.dataset.zone),
        numberIn(it.querySelector("b")),
      ]),
      cards: all(".card").map(faceOn),
      told: shown(".words .card").map(faceOn),
      tracks: shown("[data-track]").map((b) => [Number(b.dataset.track), b.textContent]),
      words: document.querySelector(".felt").innerText,
      // The game's title, in the bar and on the backs, may have a card's name in it: Joker Gin.
      everyWord: all("body *")
        .filter((it) => !it.closest(".bar h1, .card:not([data-card]) svg"))
        .flatMap((it) => [...it.childNodes])
        .map((node) => node.nodeValue ?? "")
        .join(" "),
    };
  }

  const hits = (element, x, y) => element.contains(document.elementFromPoint(x, y));

  /** The middle of a square of this size in which every tap lands on the element. */
  function roomOn(element, size) {
    const { left, top, width, height } = element.getBoundingClientRect();
    // Its corners may be rounded, so it is tried at the middle of each side.
    const reach = size / 2 - 1;
    const offsets = [0, reach, -reach].flatMap((by) => [
      [by, 0],
      [0, by],
    ]);
    for (const y of [top + height / 2, top + size / 2 + 1, top + height / 3])
      for (const x of [width / 2, ...[0, 1, 2, 4, 7].map((by) => size / 2 + by)])
        if (offsets.every(([dx, dy]) => hits(element, left + x + dx, y + dy))) return [left + x, y];
    return null;
  }

  /** Tries `look` where the element is, and then scrolled to, if its part is marked as scrolling. */
  function inSight(element, look) {
    const found = look();
    const part = element.closest(".scrolls");
    if (found || !part) return found;
    const [box, frame] = [element, part].map((each) => each.getBoundingClientRect());
    part.scrollBy(
      box.left + box.width / 2 - frame.left - frame.width / 2,
      box.top + Math.min(box.height, frame.height) / 2 - frame.top - frame.height / 2,
    );
    return look();
  }

  const sizeOf = (element) =>
    element.matches(".card, .space, .plate, .folded") ? CARD_TARGET : BUTTON_TARGET;
  const pointOn = (element) => inSight(element, () => roomOn(element, sizeOf(element)));
  const named = (element) => `${element.className} "${element.textContent.slice(-40)}"`;
  const seeThrough = new CSSStyleSheet();
  seeThrough.replaceSync(".count, .order, .caption { pointer-events: auto !important }");

  /** Whatever is covered, off the screen, cut short or too small. */
  function faults() {
    const found = [];
    const felt = document.querySelector(".felt");
    const scrolled = all(".scrolls").map((part) => [part, part.scrollLeft, part.scrollTop]);
    if (felt.scrollHeight > felt.clientHeight + 1 || felt.scrollWidth > felt.clientWidth + 1)
      found.push("the table is larger than the screen");
    const controls =
      ".bar .tool, :is(.dock, .guide) :is(a, button:enabled, input), .felt button.legal, .folded";
    for (const control of shown(controls)) {
      if (!pointOn(control)) found.push(`cannot be hit: ${named(control)}`);
      if (control.matches(".dock button") && control.scrollHeight > control.clientHeight + 3)
        found.push(`words cut short: ${named(control)}`);
    }
    document.adoptedStyleSheets = [seeThrough];
    const readings =
      ".count, .order, .badge, .track b, .name, .status, .bubble, .number, .lines li";
    for (const words of shown(readings, felt)) {
      const isClear = () => {
        const { left, top, width, height } = words.getClientRects()[0];
        return [0.2, 0.5, 0.8].every((x) => hits(words, left + x * width, top + height / 2));
      };
      if (!inSight(words, isClear)) found.push(`covered or off the screen: ${named(words)}`);
      if (parseFloat(getComputedStyle(words).fontSize) < LEAST_FONT)
        found.push(`too small to read: ${named(words)}`);
    }
    for (const card of shown(".felt [data-card]")) {
      const isClear = () => {
        const { left, top, width, height } = card.getBoundingClientRect();
        // A plain card is known by its corner, and any other by its name and its scores.
        const places = heard.view.plain
          ? [[0.22, 0.16]]
          : [
              [0.2, 0.12],
              [0.8, 0.12],
            ];
        return places.every(([x, y]) => hits(card, left + x * width, top + y * height));
      };
      if (!inSight(card, isClear)) found.push(`covered or off the screen: ${card.dataset.card}`);
      if (card.offsetWidth < (heard.view.plain ? 24 : 44))
        found.push(`too small to read: ${card.dataset.card}`);
    }
    document.adoptedStyleSheets = [];
    for (const [part, left, top] of scrolled) part.scrollTo(left, top);
    return found;
  }

  /** The element that a player would tap for a spot: of a pile's cards, the one on top. */
  const elementFor = (spot) =>
    shown(".felt button[data-spots]")
      .filter((button) => JSON.parse(button.dataset.spots).includes(spot))
      .at(-1);

  /** For each spot that a finger can hit, all that a tap there would send. */
  function reachable(spots) {
    const found = spots.map((spot) => [spot, elementFor(spot)]);
    return Object.fromEntries(
      found
        .filter(([, element]) => element && pointOn(element))
        .map(([spot, element]) => [spot, JSON.parse(element.dataset.spots)]),
    );
  }

  /** Where everything that can be tapped lies, whatever has been scrolled. */
  const places = () =>
    shown(".felt :is(.slot, .plate, .commits > *, .pick)").map((element) => {
      const { left, top } = element.getBoundingClientRect();
      const part = element.closest(".scrolls");
      return [left + (part?.scrollLeft ?? 0), top + (part?.scrollTop ?? 0)].map(Math.round);
    });

  window.inspector = {
    /** @param {boolean} isThorough */
    async look(isThorough) {
      await settle();
      const { view, choice } = heard;
      const scrolls = all(".middle.scrolls, .words.scrolls").length > 0;
      const more = isThorough ? { drawn: drawn(), faults: faults(), scrolls } : {};
      return { view, choice, places: places(), ...more };
    },
    reachable,
    /** Comes to a table as the device that has this token. */
    visit(table, token) {
      socket = null;
      localStorage.setItem("token", token);
      location.hash = `#/table/${table}`;
    },
    type(action, amount) {
      const field = document.querySelector(`[type=number][data-amount="${action}"]`);
      if (field)
        Object.assign(field, { value: amount }).dispatchEvent(
          new Event("input", { bubbles: true }),
        );
    },
    pointFor: (spot) => pointOn(elementFor(spot)),
    pointAt: (selector) => all(selector).slice(0, 1).map(pointOn)[0],
  };
})();
