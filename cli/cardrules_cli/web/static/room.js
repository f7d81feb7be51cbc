// A table's page: the bar, the story, notices and passing the device round, about the board.

import { Board } from "./board.js";
import { learnFaces } from "./cards.js";
import { byId, fill, h, icon, keepingFocus } from "./dom.js";
import { openDialog, rulesText, toast } from "./notices.js";
import { problemList, watchFiles } from "./problems.js";
import { seatsPanel } from "./seats.js";
import { Line } from "./socket.js";
import { languageMenu, t } from "./words.js";

const STORY_LINES = 400;
// Time to see what one's own move brought, before the cards are covered for the next player.
const LAST_LOOK = 1100;

export class TablePage {
  /** @type {Room | null} */
  room = null;
  #isUp = true;
  /** Each seat has its own story. @type {Map<number | null, string[]>} */
  #stories = new Map();
  /**
   * The newest save of the served files.
   * @type {{ version: string, problems: Problem[] } | null}
   */
  #saved = null;
  #handOverTimer = 0;

  /**
   * @param {HTMLElement} page
   * @param {string} table
   */
  constructor(page, table) {
    this.page = page;
    this.table = table;
    this.line = new Line(table, this.#receive.bind(this), this.#lineChanged.bind(this));
    this.send = this.line.send.bind(this.line);
    this.board = new Board({
      send: this.send,
      tell: this.#tell.bind(this),
      settled: this.#settled.bind(this),
    });
    this.bar = h("header.bar");
    this.banners = h(".banners", { role: "alert" });
    this.story = h("ol.story");
    this.seating = h("div");
    this.waitingRoom = h("main.sheet.waiting-room");
    this.curtain = h("main.curtain");
    this.side = h(
      "aside.side-story",
      { "aria-label": t("Story"), tabindex: 0 },
      h("h2", {}, t("Story")),
      this.story,
    );
    this.stage = h(".stage");
    page.className = "table-page";
    fill(page, this.bar, this.banners, this.stage);
    watchFiles(
      () =>
        this.room?.source
          ? { ...this.room.source, version: this.#saved?.version ?? this.room.source.version }
          : null,
      (version, problems) => {
        this.#saved = { version, problems };
        this.#drawBanners();
      },
    );
  }

  /** @param {boolean} isUp */
  #lineChanged(isUp) {
    if (isUp === this.#isUp) return;
    this.#isUp = isUp;
    this.#drawBanners();
  }

  /** @param {Message} message */
  #receive(message) {
    switch (message.is) {
      case "room":
        return this.#enter(message);
      case "view":
        learnFaces(message);
        clearTimeout(this.#handOverTimer);
        if (!this.curtain.isConnected || message.seat !== null)
          this.#stage(this.board.element, this.side);
        this.#tell([], false, message.seat);
        return this.board.receive(message);
      case "refused":
        this.board.refused();
        return toast(message.text);
      case "notice":
        return toast(message.text);
      case "hint":
        this.board.hint(message.spots);
        return toast(message.text);
      case "rules":
        return openDialog(t("How to play"), rulesText(message.sections));
      case "closed":
        this.room = null;
        fill(this.bar);
        fill(this.banners);
        return this.#stage(
          fill(
            this.curtain,
            h("h1", {}, message.text),
            h("a.move", { href: "#/" }, t("Another game")),
          ),
        );
    }
  }

  /** @param {HTMLElement[]} parts */
  #stage(...parts) {
    if (this.stage.firstChild !== parts[0]) fill(this.stage, parts);
  }

  /** @param {Room} room */
  #enter(room) {
    const was = this.room;
    this.room = room;
    document.title = `${room.title} · cardrules`;
    this.board.seats = room.seats;
    keepingFocus(this.seating, () => fill(this.seating, seatsPanel(room, this.table, this.send)));
    if (!room.started) this.#stage(fill(this.waitingRoom, this.seating));
    keepingFocus(this.bar, () => this.#drawBar(room));
    this.#drawBanners();
    if (JSON.stringify(was?.seats) !== JSON.stringify(room.seats)) this.board.draw();
    const isSeated = (/** @type {Room | null} */ each) =>
      each?.seats.some((seat) => seat.holder === "you");
    if (isSeated(room) && !isSeated(was)) this.seating.closest("dialog")?.close();
  }

  /** @param {Room} room */
  #drawBar({ title, started, seats }) {
    /**
     * @param {Parameters<typeof icon>[0]} name
     * @param {string} label
     * @param {() => unknown} onclick
     */
    const tool = (name, label, onclick) =>
      h(
        "button.tool",
        { "data-key": name, "data-tool": name, title: label, onclick },
        icon(name),
        h("span", {}, label),
      );
    const isPlaying = started && seats.some((seat) => seat.holder === "you");
    fill(
      this.bar,
      h(
        "a.tool",
        { href: "#/", title: t("All games"), "aria-label": t("All games") },
        icon("home"),
      ),
      h("h1", {}, title),
      isPlaying && tool("hint", t("Hint"), () => this.send("hint")),
      isPlaying && tool("undo", t("Undo"), () => this.send("ask", { what: "undo" })),
      tool("rules", t("Rules"), () => this.send("rules")),
      started && tool("story", t("Story"), () => this.#openStory()),
      started ? tool("seats", t("Seats"), () => this.#openSeats()) : languageMenu(),
    );
  }

  #openStory() {
    const dialog = openDialog(t("Story"), /** @type {HTMLElement} */ (this.story.cloneNode(true)));
    dialog.querySelector("li:last-child")?.scrollIntoView();
  }

  #openSeats() {
    const close =
      this.room?.host && h("button", { onclick: () => this.send("close") }, t("Close the table"));
    openDialog(
      t("This table"),
      h("div", {}, this.seating, h(".dialog-foot", {}, languageMenu(), close)),
    );
  }

  #drawBanners() {
    const { room, send } = this;
    /**
     * @param {string} text
     * @param {import("./dom.js").Child[]} more
     */
    const banner = (text, ...more) => h(".banner", {}, h("p", {}, text), more);
    /**
     * @param {string} label
     * @param {() => unknown} onclick
     */
    const button = (label, onclick) => h("button", { onclick, "data-key": label }, label);
    const asking = room?.asking;
    const question =
      asking &&
      (asking.what === "undo"
        ? t("{player} asks to take back the last move.", { player: asking.by })
        : t("{player} asks for a rematch.", { player: asking.by }));
    const isSeated = room?.seats.some((seat) => seat.holder === "you");
    const isFree = room?.started && room.seats.some((seat) => seat.holder === "nobody");
    const saved = room?.source && this.#saved?.version !== room.source.version ? this.#saved : null;
    const isSound = !saved?.problems.some((problem) => problem.severity === "error");
    keepingFocus(this.banners, () =>
      fill(
        this.banners,
        !this.#isUp && banner(t("The connection is lost. Trying again…")),
        room?.unsaved && banner(t("Warning: the latest moves are not saved.")),
        room?.fault &&
          banner(
            t("The rules have a fault, so that move cannot be made."),
            problemList(room.fault),
          ),
        question &&
          banner(
            question,
            asking.you && button(t("Agree"), () => send("answer", { agrees: true })),
            isSeated &&
              button(asking.you ? t("Refuse") : t("Cancel"), () =>
                send("answer", { agrees: false }),
              ),
          ),
        isFree &&
          banner(
            t("A seat is free."),
            button(isSeated ? t("Invite") : t("Join"), () => this.#openSeats()),
          ),
        saved &&
          banner(
            t("The files have been saved. This game keeps its rules."),
            isSound && button(t("Deal with the new rules"), () => send("redeal")),
            saved.problems.length > 0 && problemList(saved.problems),
          ),
      ),
    );
  }

  /**
   * @param {string[]} lines
   * @param {boolean} isWhole
   * @param {number | null} seat
   */
  #tell(lines, isWhole, seat) {
    const story = [...(isWhole ? [] : (this.#stories.get(seat) ?? [])), ...lines].slice(
      -STORY_LINES,
    );
    this.#stories.set(seat, story);
    fill(
      this.story,
      story.map((line) => h("li", {}, line)),
    );
    this.side.scrollTop = this.side.scrollHeight;
  }

  /**
   * On a device with several seats, hands over to the next of them to move.
   * @param {View} view
   */
  #settled(view) {
    const seats = this.room?.seats ?? [];
    const next = view.waiting.find((seat) => seats[seat].holder === "you");
    if (view.seat !== null && view.waiting.includes(view.seat)) return;
    if (next === undefined) return this.#stage(this.board.element, this.side);
    const look = () => this.send("look", { seat: next });
    if (!view.secretive.includes(next)) {
      this.#handOverTimer = setTimeout(look, view.seat === null ? 0 : LAST_LOOK / 2);
      return;
    }
    const player = seats[next].name;
    const cover = () => {
      const button = h(
        "button.move",
        { onclick: look },
        t("I am {player}: show my cards", { player }),
      );
      const heading = h(
        "h1",
        {},
        t("Next to play: {player}. Everyone else, look away.", { player }),
      );
      document.querySelector("dialog")?.close();
      this.#stage(fill(this.curtain, heading, button));
      this.board.cover();
      for (const secret of [this.story, byId("spoken"), byId("toast")]) fill(secret);
      button.focus();
    };
    this.#handOverTimer = setTimeout(cover, view.seat === null ? 0 : LAST_LOOK);
  }
}
