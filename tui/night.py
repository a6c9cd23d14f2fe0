"""A table on the screen. It shows what the table says and sends back moves; no rule lives here."""

from dataclasses import replace
from typing import Any, Literal

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.timer import Timer

from ..engine.rules import Refused
from ..engine.text import clean
from ..table.shown import Move, Sight, Suggestion
from ..table.table import Table
from .art import COIN_CELLS
from .base import Page
from .canvas import Canvas, hint, styled
from .dialogs import Confirm, Export
from .dock import Dock
from .frame import footing, sky
from .guard import Guard
from .hook import Command
from .look import GOLD, RAISED, clickable
from .side import Side
from .story import MEASURE, Story
from .toss import Toss

Leaving = Literal["title", "again"]

FRAME = 1 / 15
SLOW_FRAME = 0.5
"""For the ripple and the countdown, which run while the model needs the cores."""
TYPING_PAUSE = 1.0

_CLOSING = (
    Move(":again", "Play again", "n"),
    Move(":export", "Export the story", "s"),
    Move(":title", "Title screen", "t"),
)


class Night(Page[Leaving]):
    def __init__(self, table: Table[Any]) -> None:
        super().__init__()
        self.table = table
        self.rules = table.setup.rules
        self.story = Story(table.setup)
        self.dock = Dock()
        self.side = Side()
        self.toss = Toss(len(table.passages))
        self._at_desk = table.setup.mode == "desk"
        # At a desk every entry can be undone, and speed matters more.
        self.guard = Guard(0 if self._at_desk else table.pace.beats)
        self._revision = table.record.revision
        self._due = False
        self._ripple = 0
        self._letter: str | None = None
        """A move's key, held for a moment in case it is the start of a word."""
        self._timers: dict[str, Timer] = {}

    def compose(self) -> ComposeResult:
        yield Canvas(lambda width: sky(self.dock.sight, self.stones.hook.line(), width), "sky")
        with Horizontal(id="table"):
            with Vertical(id="page"):
                yield self.story
                yield Canvas(self._draw_dock, "dock")
            with VerticalScroll(id="board", can_focus=False):
                yield Canvas(lambda width: self.side.draw(width, self._board.size.height), "side")
        yield Canvas(self._draw_footing, "footing")

    def on_mount(self) -> None:
        if self.table.over:
            self.story.read_from_top()
        self._stop_listening = self.table.listen(self._changed)
        self._show(animate=False)

    def on_unmount(self) -> None:
        self._stop_listening()

    def on_resize(self) -> None:
        self.call_after_refresh(self.redraw)

    def on_story_scrolled(self) -> None:
        self.query_one("#dock", Canvas).redraw()

    def commands(self) -> list[Command]:
        moves = sorted(self.dock.sight.moves, key=lambda move: move.place != "menu")
        return [
            *(
                Command(
                    move.label, _keyed_note(move), lambda name=move.id: self._choose(self.dock.named(name))
                )
                for move in moves
                if move not in _CLOSING
            ),
            *self.stones.hook.commands(self.stones),
            *([Command("Hide or show private panels", "Ctrl+O", self._veil)] if self._has_secrets else []),
            Command("The whole board", "Ctrl+T, and again to go back", self._spread),
            Command("Export the story", "as Markdown, a web page or JSON", self._export),
            Command("Leave for the title screen", "the game is saved", lambda: self._leave("title")),
        ]

    def on_key(self, event: events.Key) -> None:
        self.guard.pressed()
        if held := self._letter:
            self._letter = None
            self.dock.ahead += held
        if self.press(event):
            event.stop()
            event.prevent_default()
        self.redraw()

    def on_paste(self, event: events.Paste) -> None:
        if form := self.dock.form:
            form.type(event.text)
            self._typed()
        else:
            self.dock.ahead += event.text
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        meta: dict[str, Any] = event.style.meta
        if "move" in meta and event.chain == 1:
            if meta["move"]:
                self._choose(self.dock.named(meta["move"]))
            else:
                self.dock.open(None)
        elif "suggestion" in meta:
            for suggestion in self.dock.sight.board.suggestions[meta["suggestion"] :][:1]:
                self._take(suggestion)
        elif meta.get("about"):
            self.tell(meta["about"])
        elif form := self.dock.form:
            form.click(meta)
        self.redraw()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        about = event.style.meta.get("about")
        self.query_one("#side").tooltip = (
            Content("\n".join(map(clean, about.splitlines()))) if about else None
        )

    def press(self, event: events.Key) -> bool:
        key, dock = event.key, self.dock
        page = max(self.story.size.height - 2, 1)
        form = None if self.toss.spinning and not dock.opened else dock.form
        lines = {"pageup": -page, "pagedown": page, "ctrl+home": -(10**9), "ctrl+end": 10**9}
        if not form:
            lines |= {"up": -1, "down": 1, "home": -(10**9), "end": 10**9}
        if key in lines:
            self.story.turn(lines[key])
        elif key in ("shift+up", "shift+down"):
            self._board.scroll_relative(y=3 if key == "shift+down" else -3, animate=False)
        elif key == "ctrl+o":
            self._veil()
        elif key == "ctrl+t":
            self._spread()
        elif key == "escape":
            self._escape()
        elif key == "enter":
            self._enter()
        elif suggestion := dock.suggestion(key):
            self._take(suggestion)
        elif key == "ctrl+x":
            self._choose(dock.named("x_card"))
        elif (not event.is_printable or key.startswith("alt+")) and (move := dock.keyed(key)):
            self._choose(move)
        elif form:
            if not form.press(event):
                return False
            dock.problem = ""
            self._typed()
        elif key == "backspace":
            dock.ahead = dock.ahead[:-1]
        elif event.is_printable and event.character:
            self._bare(event.character)
        else:
            return False
        return True

    @property
    def _board(self) -> VerticalScroll:
        return self.query_one("#board", VerticalScroll)

    @property
    def _has_secrets(self) -> bool:
        return any(panel.private for panel in self.side.board.panels)

    def _changed(self) -> None:
        """The table calls this in the middle of its work, and often, so showing is put off and done once."""
        if not self._due:
            self._due = True
            self.call_later(self._show)

    def _show(self, *, animate: bool = True) -> None:
        self._due = False
        table = self.table
        animate = animate and bool(table.pace.beats) and not self.stones.settings.reduced_motion
        real = self._at_desk or table.setup.options.get("coins") == "real"
        self.toss.read(table.passages, spin=animate and not real, animate=animate)
        revised, self._revision = self._revision != table.record.revision, table.record.revision
        self.story.show(table.passages[: self.toss.shown], revised=revised)
        decision = self.dock.decision
        self.dock.masked = self.side.private_hidden or table.local.alone is None
        self.dock.show(self._sight())
        if not self.toss.spinning:
            board = self.dock.sight.board
            self.side.show(board, animate=animate)
            recent = () if board.stage == "play" else self.story.passages[-80:]
            self.side.judged = frozenset(one.devil for one in recent if one.kind == "judgement" and one.devil)
        if decision != self.dock.decision:
            self.guard.asked()
        self.redraw()
        self._keep_time()

    def _sight(self) -> Sight:
        if self.toss.spinning:
            # Even the wait for a telling would give the face away.
            held = self.dock.sight
            moves = tuple(filter(None, [self.dock.opened]))
            board = replace(held.board, prompt="The coin is in the air…", tip="", suggestions=())
            return replace(held, board=board, moves=moves, waiting="", countdown=None)
        sight = self.table.sight(self.table.local)
        if not self.table.over:
            return sight
        taken = {move.key for move in sight.moves}
        closing = (replace(move, key="") if move.key in taken else move for move in _CLOSING)
        return replace(sight, moves=(*sight.moves, *closing))

    def _keep_time(self) -> None:
        """No timer runs while nothing moves."""
        sight = self.dock.sight
        self._repeat("frame", FRAME, self._frame, self.toss.moving or self.side.moving)
        rippling = bool(sight.waiting) and not self.stones.settings.reduced_motion
        self._repeat("slow", SLOW_FRAME, self._slow_frame, rippling or sight.countdown is not None)

    def _repeat(self, name: str, seconds: float, tick: Any, wanted: bool) -> None:
        if wanted and name not in self._timers:
            self._timers[name] = self.set_interval(seconds, tick)
        elif not wanted and name in self._timers:
            self._timers.pop(name).stop()

    def _after(self, name: str, seconds: float, then: Any) -> None:
        if name in self._timers:
            self._timers[name].stop()
        self._timers[name] = self.set_timer(seconds, then)

    def _frame(self) -> None:
        if self.side.moving:
            self.side.tick()
            self.query_one("#side", Canvas).redraw()
        if self.toss.moving:
            if self.toss.tick():
                self._show()
            self.query_one("#dock", Canvas).redraw()
        self._keep_time()

    def _slow_frame(self) -> None:
        self._ripple += not self.stones.settings.reduced_motion
        if self.dock.sight.countdown is None:
            self.query_one("#dock", Canvas).redraw()
        else:
            self._show()

    def _draw_dock(self, width: int) -> list[Text]:
        measure = max(min(width - 2, MEASURE + 4), 4)
        margin = Text(" " * ((width - measure) // 2))
        coin = self.toss.draw() if measure >= 48 and self.size.height >= 20 and not self.dock.form else []
        words = self.dock.draw(
            measure - (COIN_CELLS + 2) * bool(coin),
            roomy=self.has_class("-tall"),
            tips=self.stones.settings.tips,
            frame=self._ripple,
        )
        if coin:
            words = [Text()] * ((len(coin) - len(words)) // 2) + words
            blank = [Text(" " * COIN_CELLS)] * (len(words) - len(coin))
            words += [Text()] * (len(coin) - len(words))
            words = [styled(left, Text("  "), right) for left, right in zip(coin + blank, words, strict=True)]
        more = styled((f" ↓ {self.story.below} more lines · PgDn ", clickable(GOLD, press="ctrl+end")))
        more = more if self.story.below else Text()
        rule = styled(("─" * (measure - more.cell_len - 2), RAISED), more, ("──", RAISED))
        return [styled(margin, line) for line in (rule, *words)]

    def _draw_footing(self, width: int) -> list[Text]:
        keys: list[Text] = []
        if self._has_secrets:
            keys.append(hint("^O", "show" if self.side.private_hidden else "hide private", "ctrl+o"))
        if self.has_class("-narrow") or self.has_class("spread") or self._board.max_scroll_y:
            keys.append(hint("^T", "story" if self.has_class("spread") else "board", "ctrl+t"))
        if self.story.max_scroll_y:
            keys.append(hint("PgUp", "read back", "pageup"))
        if self.dock.named("x_card"):
            keys.append(hint("^X", "X-card", "ctrl+x"))
        return footing(self.dock.sight, keys, width)

    def _escape(self) -> None:
        if self.has_class("spread"):
            self._spread()
        elif self.dock.opened:
            self.dock.open(None)
        elif hurry := self.dock.named("hurry"):
            self._make(hurry)
        else:
            self.story.follow()

    def _enter(self) -> None:
        move, form = self.dock.primary, self.dock.form
        if not move or (form and form.advance()):
            return
        # Words that someone wrote show that they mean it.
        if (form and form.written) or self.guard.means_enter():
            self.guard.entered()
            self._choose(move)

    def _bare(self, letter: str) -> None:
        """A letter with no field open: a move's key, or words typed ahead."""
        dock = self.dock
        if letter == "?" and not dock.ahead:
            self.stones.action_help()
        elif not (dock.keyed(letter) and self.guard.means_letter()):
            dock.ahead += letter
        elif not self.guard.pause:
            self._choose(dock.keyed(letter))
        else:
            self._letter, decision = letter, dock.decision

            def meant() -> None:
                if self._letter and decision == dock.decision:
                    self._choose(dock.keyed(letter))
                self._letter = None

            self._after("letter", self.guard.pause, meant)

    def _choose(self, move: Move | None) -> None:
        if move is None:
            return
        if move.fields and move != self.dock.primary:
            self.dock.open(move)
        elif move.confirm:
            moment = self.dock.sight.moment
            question = Confirm(f"{move.label}?", move.warning or move.note, move.label)
            self.stones.push_screen(question, lambda sure: self._make(move, moment) if sure else None)
        else:
            self._make(move)
        self.redraw()

    def _make(self, move: Move, moment: str | None = None) -> None:
        if move.id in (":again", ":title"):
            return self._leave("again" if move.id == ":again" else "title")
        if move.id == ":export":
            return self._export()
        try:
            self.table.submit(
                self.table.local, move.id, self.dock.values(move), moment or self.dock.sight.moment
            )
        except Refused as refusal:
            self._show()
            self.dock.problem = str(refusal)
        else:
            self.dock.made(move)
            self.story.follow()
            self._show()
        self.redraw()

    def _take(self, suggestion: Suggestion) -> None:
        if (move := self.dock.named(suggestion.move)) and move.fields:
            self.dock.open(move)
            if form := self.dock.form:
                form.fill(dict(suggestion.values))
                self._typed()
        else:
            self._choose(move)

    def _typed(self) -> None:
        def paused() -> None:
            if (move := self.dock.primary) and move.fields:
                self.table.typing(self.table.local, move.id, self.dock.values(move))

        self._after("typing", TYPING_PAUSE, paused)

    def _veil(self) -> None:
        self.side.private_hidden = not self.side.private_hidden and self._has_secrets
        self._show()

    def _spread(self) -> None:
        self.toggle_class("spread")
        self.call_after_refresh(self.redraw)

    def _export(self) -> None:
        self.stones.push_screen(Export(self.table.record))

    def _leave(self, to: Leaving) -> None:
        self.dismiss(to)


def _keyed_note(move: Move) -> str:
    return " · ".join(filter(None, [move.note, move.key and f"Alt+{move.key}"]))
