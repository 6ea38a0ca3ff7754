"""What must stay true for a contact phase to go on, and which regime follows when it does not."""

import numpy as np

from linkwork.arrays import Floats
from linkwork.vibration.contact_phase import ContactPhase, Regime

# So that rounding never switches anything back, each guard has some slack.
LOAD_SLACK = 1e-11  # of the weight on the tyres, or of a grip
SLACK = 1e-13  # in m or m/s, past the end of a piece
ROUNDING = 1e-14  # of the terms that add up to a guard
STILL = 1e-8  # m/s, below which what is gripped has not been jolted loose
RATTLE = 1e-7  # m: a smaller swing across a jump in a spring's table is taken to be over


class Guards:
    """`rows` (2, guards, size) turn a state into pairs. A guard holds while either is positive."""

    def __init__(self, phase: ContactPhase) -> None:
        self.phase, network, matrix = phase, phase.network, phase.transition.matrix
        squeezes = phase.squeezes([law.spring for law in network.laws])
        self._motions = squeezes, squeezes @ matrix
        self._switches: list[tuple[int, int]] = []  # a law and a step, or a tyre and 0
        self._pairs: list[tuple[Floats, Floats]] = []
        self._held: list[Floats] = []  # what the grips keep at zero
        self._guard_tyres()
        for index in range(len(network.laws)):
            self._guard_law(index)
        self.rows = np.array(self._pairs).reshape(-1, 2, len(phase.one)).swapaxes(0, 1)
        self.rates = np.array([rows @ matrix for rows in self.rows])
        self._sizes = ROUNDING * np.abs(self.rows).max(axis=0).T

    def slack(self, states: Floats) -> Floats:
        """(states, guards): by how much rounding could have lowered each."""
        return np.asarray(np.abs(states) @ self._sizes + 1e-30)

    def spring(self, guard: int) -> int:
        """The one that a guard watches."""
        index, step = self._switches[guard]
        return self.phase.network.laws[index].spring if step else index

    def switched(self, guard: int, state: Floats) -> tuple[Regime, Floats]:
        """The regime after a guard has failed, and the state in this phase's terms."""
        (index, step), (airborne, pieces) = self._switches[guard], self.phase.regime
        if not step:
            return Regime(airborne ^ {index}, pieces), state
        law, number = self.phase.network.laws[index], pieces[index] + step
        state = self._steadied(state, [])
        squeeze, closing = (rows[index] for rows in self._motions)
        x = float((squeeze, closing)[law.order] @ state)
        while step * (x - law.pieces[number][step > 0]) > STILL:
            number += step
        if (piece := law.pieces[number]).grip:
            rows = [closing - piece.low * self.phase.one]
            if not law.order:
                rows = [closing, squeeze - piece.low * self.phase.one]
                mobility = closing[: self.phase.own] @ closing[: self.phase.own]
                if (closing @ state) ** 2 > 2 * mobility * piece.grip * RATTLE:
                    number, rows = number + step, []
            state = self._steadied(state, rows)
        return Regime(airborne, (*pieces[:index], number, *pieces[index + 1 :])), state

    def _steadied(self, state: Floats, rows: list[Floats]) -> Floats:
        """The nearest state, by energy, in which these rows and those still held are zero."""
        rows = rows + [row for row in self._held if abs(row @ state) < STILL]
        if not rows:
            return state
        held, own = np.array(rows), self.phase.own
        change = np.linalg.lstsq(held[:, :own], held @ state, 1e-10)[0]
        return np.concatenate([state[:own] - change, state[own:]])

    def _add(self, switch: tuple[int, int], slack: float, *rows: Floats) -> None:
        self._switches.append(switch)
        self._pairs.append((rows[0] + slack * self.phase.one, rows[-1] + slack * self.phase.one))

    def _guard_tyres(self) -> None:
        """A tyre is on the road while its spring pushes, both alone and with its damper."""
        phase, network = self.phase, self.phase.network
        slack = LOAD_SLACK * max(network.preloads[network.tyres].sum() if network.tyres else 0, 1.0)
        squeezes = phase.squeezes(network.tyres)
        closings = squeezes @ phase.transition.matrix
        for tyre, squeeze, closing in zip(network.tyres, squeezes, closings, strict=True):
            pushes = [network.stiffnesses[tyre] * squeeze, network.dampings[tyre] * closing]
            for law, number in zip(network.laws, phase.regime.pieces, strict=True):
                if law.spring == tyre:
                    piece, x = law.pieces[number], (squeeze, closing)[law.order]
                    pushes[law.order] = piece.base * phase.one + piece.slope * x
            alone = pushes[0] + network.preloads[tyre] * phase.one
            if tyre in phase.regime.airborne:
                self._add((tyre, 0), slack, -alone, -alone - pushes[1])
            else:
                self._add((tyre, 0), slack, alone)
                self._add((tyre, 0), slack, alone + pushes[1])

    def _guard_law(self, index: int) -> None:
        phase, law, one = self.phase, self.phase.network.laws[index], self.phase.one
        piece = law.pieces[phase.regime.pieces[index]]
        x, closing = self._motions[law.order][index], self._motions[1][index]
        if not piece.grip:
            for step, edge in ((-1, piece.low), (1, piece.high)):
                if np.isfinite(edge):
                    self._add((index, step), SLACK, step * (edge * one - x))
            return
        off = x - piece.low * one
        self._held += [off] if law.order else [off, closing]
        hold = phase.extras[index] + law.rate * x - piece.base * one
        for step in (-1, 1):
            self._add((index, step), STILL, -step * off)
            if not law.order:
                self._add((index, step), STILL, -step * closing)
        for step in (-1, 1) if law.spring not in phase.regime.airborne else ():
            self._add((index, step), piece.grip * (1 + LOAD_SLACK), -step * hold)
