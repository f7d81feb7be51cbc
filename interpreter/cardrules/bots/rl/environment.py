"""A match behind PettingZoo's agent-environment cycle."""

from __future__ import annotations

import json
from operator import index
from random import Random
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cardrules.api.match import Game, Match, as_its_player_means, rulebook_of, state_of
from cardrules.bots.reactions import first_call, is_race
from cardrules.bots.rl.card_by_card import FINISH, MORE, first_steps, joined, next_steps, steps_of
from cardrules.bots.rl.numbering import Numbering
from cardrules.bots.rl.observing import Observer
from cardrules.bots.rl.rewards import is_shared, rewards
from cardrules.knowledge.movers import as_mover_names
from cardrules.runtime.moves import IllegalMove
from cardrules.wording.move_text import legal_move
from cardrules.wording.narration import Narrator

RENDER_MODES = ("ansi", "human")


class Environment(AECEnv):  # type: ignore[misc]
    """Made by `cardrules.env`. The agent `player_0` has seat 0."""

    def __init__(
        self,
        game: Game,
        players: int | None,
        max_moves: int | None,
        spare_actions: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
        if (max_moves is not None and index(max_moves) < 1) or index(spare_actions) < 0:
            raise ValueError("max_moves must be 1 or more, and spare_actions 0 or more")
        rulebook = rulebook_of(game)
        code = rulebook.code(rulebook.fewest_players if players is None else index(players))
        self._game, self._max_moves, self._shared = game, max_moves, is_shared(code)
        self._numbering = Numbering(code, spare_actions)
        self._observer = Observer(code, self._numbering.partial)
        self._seats = {f"player_{seat}": seat for seat in code.everyone}
        self._seeds = Random()
        self._match: Match | None = None
        self._legal: dict[int, str] = {}
        # The steps taken so far towards a move of several cards.
        self._taken: list[str] = []
        self._moves_made = 0
        self.metadata = {
            "name": "cardrules",
            "render_modes": [*RENDER_MODES],
            "is_parallelizable": False,
        }
        self.render_mode = render_mode
        self.possible_agents = list(self._seats)
        self.observation_layout = self._observer.layout
        size, low, high = self._numbering.size, self._observer.low, self._observer.high
        self.action_spaces = {agent: spaces.Discrete(size) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(low, high, dtype=np.float32),
                action_mask=spaces.Box(0, 1, (size,), np.int8),
            )
            for agent in self._seats
        }

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    @property
    def match(self) -> Match:
        """The match being played. Make its moves only through `step`."""
        if self._match is None:
            raise RuntimeError("there is no match yet: call reset() first")
        return self._match

    def move_of(self, action: SupportsIndex) -> str:
        """The text of the move, or step of a move, that an action stands for."""
        number, listed = index(action), self._numbering.listed
        if 0 <= number < len(listed):
            return listed[number]
        if number not in self._legal:
            raise IllegalMove(f"action {number} stands for no move now")
        return str(self._legal[number])

    def action_of(self, move: str) -> int:
        """The action that stands for a move, or for its text."""
        number = self._numbering.listed_number(move)
        if number is None:
            number = next((spare for spare, legal in self._legal.items() if legal == move), None)
        if number is None:
            raise IllegalMove(f"no action stands for {str(move)!r} now")
        return number

    def actions_of(self, move: str) -> list[int]:
        """The actions that make a legal move, in order. Only one of several cards takes more."""
        state = as_mover_names(state_of(self.match))
        return list(map(self.action_of, steps_of(legal_move(state, move, Narrator(state.code)))))

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed deals as it does in `Game.start`, and settles the deals of later resets too."""
        if seed is None:
            seed = int(self._seeds.random() * 2**48)
        else:
            self._seeds = Random(index(seed))
        self._match = self._game.start(len(self._seats), seed, (options or {}).get("stack"))
        self._moves_made, self._taken = 0, []
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._catch_up()

    def step(self, action: SupportsIndex | None) -> None:
        """An action that the mask rules out raises `IllegalMove`, and changes nothing."""
        match = self.match
        if not self.agents:
            raise RuntimeError("the match is over: call reset()")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise IllegalMove(f"{self.agent_selection} is still playing, so needs an action")
        step = self.move_of(action)
        if (self._taken or MORE in step) and index(action) not in self._legal:
            raise IllegalMove(f"{step!r} leads to no legal move now")
        if MORE in step and step != FINISH:
            self._taken.append(step)
        else:
            match.apply(as_its_player_means(state_of(match), joined(self._taken) or step))
            self._moves_made, self._taken = self._moves_made + 1, []
        self._catch_up()

    def _catch_up(self) -> None:
        match = self.match
        self._legal = {}
        # No agent decides a race: each has a computer's reactions.
        while is_race(state := state_of(match)) and self._moves_made != self._max_moves:
            match.apply(first_call(state, f"{state.seed}, move {self._moves_made}"))
            self._moves_made += 1
        if match.to_move is None:
            earned = rewards(match.players, match.winners, self._shared)
            self.rewards = dict(zip(self.agents, earned, strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            for agent, score in zip(self.agents, match.scores, strict=True):
                self.infos[agent] = {"score": score, "outcome": match.outcome}
        elif self._moves_made == self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            self.agent_selection = self.possible_agents[match.to_move]
            state, taken = as_mover_names(state), self._taken
            steps = (
                next_steps(state, taken) if taken else first_steps(state, self._numbering.amounts)
            )
            self._legal = self._numbering.of(steps)
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Any]:
        seat = self.match.seat(self._seats[agent])
        mask = np.zeros(self._numbering.size, np.int8)
        is_to_move = agent == self.agent_selection
        if is_to_move:
            mask[list(self._legal)] = 1
        row = self._observer.row(seat.number, seat.view(), self._taken if is_to_move else [])
        return {"observation": row, "action_mask": mask}

    def render(self) -> str | None:
        """The selected agent's view, as JSON. In `human` mode it is printed instead."""
        if self.render_mode is None:
            return None
        view = json.dumps(self.match.seat(self._seats[self.agent_selection]).view())
        if self.render_mode == "ansi":
            return view
        print(view)
        return None

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this of anything that renders."""
