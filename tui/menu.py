"""The command palette's entries."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from ..engine.text import clean, fold
from .hook import Command


@runtime_checkable
class Commanding(Protocol):
    def commands(self) -> Sequence[Command]: ...


class Menu(Provider):
    """Textual's own provider reads titles as markup, and ours hold players' names."""

    @property
    def _commands(self) -> list[Command]:
        sources = (source for source in (self.screen, self.app) if isinstance(source, Commanding))
        return [command for source in sources for command in source.commands()]

    async def discover(self) -> Hits:
        for command in self._commands:
            yield DiscoveryHit(_entry(command), command.run, command.title)

    async def search(self, query: str) -> Hits:
        words = fold(query).split()
        for command in self._commands:
            if all(word in fold(f"{command.title} {command.help}") for word in words):
                title = fold(command.title)
                score = 1 if title.startswith(fold(query)) else 0.7 if fold(query) in title else 0.4
                yield Hit(score, _entry(command), command.run, command.title)


def _entry(command: Command) -> Content:
    return Content.assemble(clean(command.title), (f"  {clean(command.help)}", "not bold $text-muted"))
