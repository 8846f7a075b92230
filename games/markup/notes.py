"""A text with a post's formatting and nothing else. Rolls and private lines stay as words."""

import re

from games.markup import verbatim
from games.markup.formatting import VERBATIM, FormattingTag, formatting_tag, standalone
from games.markup.letters import Letters
from games.markup.nesting import Nesting
from games.markup.page_links import read_page_link
from games.markup.settle import settled
from games.markup.tree import Tree
from rolls.dice import Refusal

_OPENS = re.compile(r"[\[<]")


def read_notes(text: str) -> Tree:
    try:
        return _Notes(text).read()
    except Refusal:  # Its tags are nested too deeply.
        return settled([text])


class _Notes:
    def __init__(self, text: str) -> None:
        self.letters = Letters(text)
        self.nesting = Nesting(self.letters)
        self.unclosed: set[str] = set()

    def read(self) -> Tree:
        done, text = 0, self.letters.plain
        for mark in _OPENS.finditer(text):
            if mark.start() < done:
                continue
            if link := read_page_link(self.letters, mark.start()):
                self._add_text(done, mark.start())
                self.nesting.add(link[0])
                done = link[1]
            elif tag := formatting_tag(self.letters, mark.start()):
                self._add_text(done, tag.start)
                done = self._take(tag) or tag.start
        self._add_text(done, len(text))
        return settled(self.nesting.finish())

    def _add_text(self, start: int, end: int) -> None:
        if start < end:
            self.nesting.add(self.letters.typed(start, end))

    def _take(self, tag: FormattingTag) -> int | None:
        """The end of what the tag takes, or None to leave it as text."""
        if tag.closes:
            return tag.end if self.nesting.close_tag(tag) else None
        if node := standalone(tag):
            self.nesting.add(node)
            return tag.end
        if tag.name not in VERBATIM:
            return tag.end if self.nesting.open_tag(tag) else None
        if tag.name in self.unclosed:
            return None
        if not (closing := verbatim.find_closing(self.letters.plain, tag)):
            self.unclosed.add(tag.name)
            return None
        self.nesting.add(verbatim.node_for(tag, self.letters.typed(tag.end, closing.start())))
        return closing.end()
