"""Which storyteller the user wants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from .storyteller import Role

if TYPE_CHECKING:
    from .teller import Teller

ROLES: tuple[Role, ...] = ("diviner", "rival", "judge")


@dataclass(frozen=True)
class Choice:
    model: str = "oracle"
    """`oracle`, `local`, a built-in's name or a .gguf path. With `base_url`, a model there; empty for its first."""
    base_url: str | None = None
    roles: Mapping[Role, str] = field(default_factory=dict[Role, str])
    """Models that take the place of `model` for one role."""
    token_limit: int | None = None
    """How many tokens a service may be asked for in one run of the game."""
    look_ahead: bool = True
    deadline: float = 60
    """Seconds that a service has for a whole reply. It may be silent for half of them."""
    lanes: int = 1
    """How many requests for one job the embedded model takes at once. Each lane reads the prefix anew."""

    def model_for(self, role: Role) -> str:
        return self.roles.get(role) or self.model

    def is_embedded(self, model: str) -> bool:
        """Whether the game runs this model itself. A service may use any name, but a role may ask for ours."""
        if self.base_url:
            return model != self.model and is_built_in(model)
        return is_built_in(model) or model.lower().endswith(".gguf")


def is_built_in(model: str) -> bool:
    from .built_in import built_ins

    return model == "local" or model in built_ins()


def storyteller_for(choice: Choice, home: Path | None = None) -> "Teller":
    """Nothing is loaded until `start`. `home` holds the keys and the call log."""
    from .teller import Teller

    return Teller(choice, home)
