// A table's page: the bar, the banners and the story, about the board.

import { banner, bannersOf } from "./banners.js";
import { Board } from "./board.js";
import { forgetFaces, learnFaces } from "./cards.js";
import { allowSound, chime, soundSwitch } from "./chime.js";
import { confirmFirst } from "./confirm.js";
import { all, byId, fill, h, icon, keepingFocus } from "./dom.js";
import { openDialog, rulesText, speak, toast } from "./notices.js";
import { watchFiles } from "./problems.js";
import { leaving } from "./routes.js";
import { Seating } from "./seats.js";
import { Line } from "./socket.js";
import { languageMenu, t } from "./words.js";

const STORY_LINES = 400;

export class TablePage {
  /** @type {Room | null} */
  room = null;
  #isUp = true;
  /** What the title says that this device must do. */
  #call = "";
  #readingTimer = 0;
  /**
   * The newest save of the served files.
   * @type {{ version: string, problems: Problem[] } | null}
   */
  #saved = null;

  /**
   * @param {HTMLElement} page
   * @param {string} table
   */
  constructor(page, table) {
    forgetFaces();
    fill(byId("spoken"));
    const line = new Line(table, this.#receive.bind(this), this.#lineChanged.bind(this));
    this.send = line.send.bind(line);
    this.board = new Board(this.send);
    this.seating = new Seating(table, this.send);
    this.bar = h("header.bar");
    this.banners = h(".banners", { role: "alert" });
    this.story = h("ol.story");
    this.waitingRoom = h("main.sheet.waiting-room", {}, this.seating.element);
    this.side = h(
      "aside.side-story",
      { "aria-label": t("Story"), tabindex: 0 },
      h("h2", {}, t("Story")),
      this.story,
    );
    this.stage = h(".stage");
    page.className = "table-page";
    page.addEventListener("click", allowSound);
    fill(page, this.bar, this.banners, this.stage);
    // Whoever wakes a shared phone may not be the one who put it down.
    const hide = () => document.hidden && this.board.view?.lifted && this.send("hide");
    document.addEventListener("visibilitychange", hide, { signal: leaving() });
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
    const { board } = this;
    switch (message.is) {
      case "room":
        return this.#enter(message);
      case "view":
        return this.#show(message);
      case "choice":
        return board.choose(message.choice, message.note);
      case "refused":
        return board.view && !document.querySelector("dialog[open]")
          ? board.refuse(message.text)
          : toast(message.text);
      case "notice":
        return toast(message.text);
      case "hint":
        return board.hint(message);
      case "rules":
        return openDialog(t("How to play"), rulesText(message.sections));
      case "closed": {
        const another = h("a.move", { href: "#/" }, t("Another game"));
        this.room = null;
        fill(this.bar);
        fill(this.banners);
        closeDialogs();
        return this.#stage(h("main.curtain", {}, h("h1", {}, message.text), another));
      }
    }
  }

  /** @param {HTMLElement[]} parts */
  #stage(...parts) {
    if (this.stage.firstChild !== parts[0]) fill(this.stage, parts);
  }

  /** @param {View} view */
  #show(view) {
    const was = this.board.view;
    if (was?.lifted && !(view.lifted && was.seat === view.seat)) {
      // Nothing that was for one player's eyes may stay for the next.
      closeDialogs();
      for (const secret of [byId("spoken"), byId("toast")]) fill(secret);
    }
    const isAnswer = this.board.element.matches(".sent");
    learnFaces(view);
    this.#stage(this.board.element, this.side);
    this.board.show(view);
    this.#tell(view);
    if (this.room && (was?.lifted !== view.lifted || was.showsAll !== view.showsAll))
      this.#drawBar(this.room);
    this.#readForOnlookers(view);
    const isTurn = view.waiting.some((seat) => this.room?.seats[seat].holder === "you");
    // A result holds the game up as a turn does, so it calls back somebody who is looking elsewhere.
    const isMissed = view.moment && document.hidden && isSeated(this.room);
    const call = isTurn ? t("Your turn") : isMissed ? t("Go on") : "";
    if (call && !this.#call && was && !isAnswer) chime();
    this.#call = call;
    if (view.choice && !was?.choice) speak([call, view.choice.prompt, ...view.statuses]);
    this.#drawTitle();
  }

  /**
   * Nobody taps a television, so a screen with no seat goes on by itself.
   * @param {View} view
   */
  #readForOnlookers({ moment, remarks }) {
    clearTimeout(this.#readingTimer);
    if (!moment || isSeated(this.room)) return;
    const letters = remarks.reduce((sum, { text }) => sum + text.length, 0);
    const read = () => this.send("read", { moment: moment.id });
    this.#readingTimer = setTimeout(read, (2500 + 40 * letters) / Math.sqrt(1 + moment.more));
  }

  /** @param {View} view */
  #tell({ lines, restart }) {
    if (restart) fill(this.story);
    else speak(lines);
    this.story.append(...lines.map((line) => h("li", {}, line)));
    while (this.story.childElementCount > STORY_LINES) this.story.firstChild?.remove();
    if (lines.length) this.side.scrollTop = this.side.scrollHeight;
  }

  #drawTitle() {
    const turn = this.#call && `● ${this.#call} · `;
    document.title = `${turn}${this.room?.title} · cardrules`;
  }

  /** @param {Room} room */
  #enter(room) {
    const was = this.room;
    this.room = room;
    this.board.seats = room.seats;
    this.seating.draw(room);
    if (!room.started) this.#stage(this.waitingRoom);
    this.#drawTitle();
    this.#drawBar(room);
    this.#drawBanners();
    if (JSON.stringify(was?.seats) !== JSON.stringify(room.seats)) this.board.draw(true);
    if (isSeated(room) && !isSeated(was)) this.seating.element.closest("dialog")?.close();
  }

  /** @param {Room} room */
  #drawBar(room) {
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
    const isPlaying = room.started && isSeated(room);
    const home = { href: "#/", title: t("All games"), "aria-label": t("All games") };
    const showsAll = Boolean(this.board.view?.showsAll);
    const reveal = tool("eye", t("All cards"), () => this.send("reveal", { all: !showsAll }));
    reveal.setAttribute("aria-pressed", String(showsAll));
    const parts = [
      !room.trial && h("a.tool", home, icon("home")),
      h("h1", {}, room.title),
      this.board.view?.lifted && tool("cover", t("Hide"), () => this.send("hide")),
      isPlaying && tool("hint", t("Hint"), () => this.board.askForHint()),
      isPlaying && tool("undo", t("Undo"), () => this.send("ask", { what: "undo" })),
      tool("rules", t("Rules"), () => this.send("rules")),
      room.started && tool("story", t("Story"), () => this.#openStory()),
      room.started && (room.trial ? reveal : tool("seats", t("Table"), () => this.#openSeats())),
      !room.started && languageMenu(),
    ];
    keepingFocus(this.bar, () => fill(this.bar, parts));
  }

  #openStory() {
    const dialog = openDialog(t("Story"), /** @type {HTMLElement} */ (this.story.cloneNode(true)));
    dialog.querySelector("li:last-child")?.scrollIntoView();
  }

  #openSeats() {
    const label = t("Close the table");
    const onclick = async () =>
      (await confirmFirst(t("The game on the table will end, for everybody."), label)) &&
      this.send("close");
    const close = this.room?.host && h("button", { onclick }, label);
    const settings = h(".settings", {}, soundSwitch(), languageMenu());
    openDialog(
      t("This table"),
      h("div", {}, settings, this.seating.element, h(".dialog-foot", {}, close)),
    );
  }

  #drawBanners() {
    const { room } = this;
    const saved = room?.source && this.#saved?.version !== room.source.version ? this.#saved : null;
    const banners = [
      !this.#isUp && banner(t("The connection is lost. Trying again…")),
      ...(room ? bannersOf(room, saved?.problems ?? null, this.send, () => this.#openSeats()) : []),
    ];
    keepingFocus(this.banners, () => fill(this.banners, banners));
  }
}

/** @param {Room | null} room */
const isSeated = (room) => Boolean(room?.seats.some((seat) => seat.holder === "you"));

function closeDialogs() {
  for (const dialog of all(document, "dialog")) /** @type {HTMLDialogElement} */ (dialog).close();
}
