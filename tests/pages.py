"""What a table's page does, for tests: it keeps the last messages, taps, and presses buttons."""


class Refused(Exception):
    pass


class Page:
    """A subclass gives it `do(command, **details)`, which returns the messages that follow."""

    def __init__(self):
        self.room = self.view = None

    def take(self, message):
        if message["is"] == "view":
            piles = enumerate(message["piles"])
            message["piles"] = [pile or self.view["piles"][n] for n, pile in piles]
        if message["is"] in ("room", "view"):
            setattr(self, message["is"], message)
        if message["is"] == "choice":
            self.view = self.view | {"choice": message["choice"]}
        if message["is"] == "closed":
            raise Refused(message["text"])
        return message

    @property
    def choice(self):
        return self.view["choice"]

    def piles(self, name):
        return [pile for pile in self.view["piles"] if pile["name"] == name]

    def hand(self):
        own = (pile for pile in self.view["piles"] if pile["seats"] == [self.view["seat"]])
        return next(pile["cards"] for pile in own if pile["shape"] == "hand")

    def tap(self, *spots):
        """A card is tapped with its pile under it. Returns why the tap was refused, if it was."""
        under = [
            f"zone:{pile['zone']}"
            for pile in self.view["piles"]
            if spots[0].removeprefix("card:") in pile["cards"]
        ]
        messages = self.do("tap", spots=[*spots, *under], cursor=self.view["cursor"])
        return next((each["note"] for each in messages if each["is"] == "choice"), "")

    def button(self, action):
        return next(each for each in self.choice["buttons"] if each["action"] == action)

    def press(self, action):
        button = self.button(action)
        if not button["moves"]:
            raise Refused(button["reason"])
        amount = f" {button['amount']['fewest']}" if button["amount"] else ""
        self.move(*(move + amount for move in button["moves"]))

    def move(self, *moves):
        """With none, it taps whatever comes first until it has made one."""
        if moves:
            return self.do("move", moves=list(moves), cursor=self.view["cursor"])
        cursor = self.view["cursor"]
        while self.view["cursor"] == cursor:
            if ready := [each for each in self.choice["buttons"] if each["moves"]]:
                self.press(ready[0]["action"])
            else:
                self.tap(self.choice["next"][0])

    def offered(self):
        """The moves that a button makes with at most one thing selected."""
        moves, choice = set(), self.choice or {"next": [], "instant": []}
        for spot in (
            [None, *(x for x in choice["next"] if x not in choice["instant"])]
            if self.choice
            else []
        ):
            self.tap(spot) if spot else None
            moves.update(move for button in self.choice["buttons"] for move in button["moves"])
            self.do("clear")
        return moves

    def read(self):
        """Reads every result that waits, and returns their views."""
        views = []
        while self.view["moment"]:
            views.append(self.view)
            self.do("read", moment=self.view["moment"]["id"])
        return views

    def lift(self):
        if self.view["cover"] is not None:
            self.do("lift", seat=self.view["cover"])
        return self
