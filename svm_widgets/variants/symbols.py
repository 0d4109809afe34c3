"""The letters that a textbook gives to a variant's quantities."""

from __future__ import annotations

from dataclasses import dataclass, replace

from svm_widgets.variants.parameters import PARAMETERS
from svm_widgets.variants.variant import Variant


@dataclass(frozen=True)
class Symbols:
    """Each pair is (for the variables of sign +1, for those of sign −1)."""

    multipliers: tuple[str, str]
    slacks: tuple[str, str]
    slack_multipliers: tuple[str, str]
    coefficient: str
    """The weight of a point's kernel in f."""

    @property
    def multiplier(self) -> str:
        """The name for all dual variables together, as on an axis: "α", or "α, α*"."""
        return ", ".join(dict.fromkeys(self.multipliers))

    @property
    def difference(self) -> str:
        """The name for a point's multiplier, or for its two as one: "α", or "α − α*"."""
        return " − ".join(dict.fromkeys(self.multipliers))

    @property
    def shares_slack(self) -> bool:
        """Whether one slack serves both sides of a tube."""
        return len(set(self.multipliers)) > len(set(self.slacks))

    def with_slack_per_side(self) -> Symbols:
        """The same letters, for a loss whose two sides cannot share a slack."""
        if not self.shares_slack:
            return self
        slack, multiplier = self.slacks[0], self.slack_multipliers[0]
        return replace(
            self,
            slacks=(slack + "⁺", slack + "⁻"),
            slack_multipliers=(multiplier + "⁺", multiplier + "⁻"),
        )


def price_symbols(variant: Variant) -> tuple[str, str]:
    """The factor on the price of slack for each sign; empty unless the loss is lopsided."""
    if not variant.loss.tilt:
        return "", ""
    symbol = PARAMETERS[variant.loss.tilt].symbol
    return symbol, f"(1−{symbol})"
