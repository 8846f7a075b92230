"""What an edit changed for each audience of a post, so that its flags reach only them."""

from collections import defaultdict
from collections.abc import Container

from games.actions.audiences import stored_audiences
from games.audiences import Rule, rule_of
from games.markup import Line, RollRef, Tree, for_reader, walk, without_rolls
from games.models import Audience


def changed_for(before: Tree, after: Tree, hidden_rolls: Container[str]) -> set[Rule]:
    """The audiences whose own words differ. The empty rule is every reader of the thread."""
    old, new = (_parts(without_rolls(tree, hidden_rolls)) for tree in (before, after))
    return {rule for rule in old.keys() | new.keys() if old.get(rule) != new.get(rule)}


def _parts(tree: Tree) -> dict[Rule, list[Tree]]:
    lines = [
        (rule_of((*audience, node.recipients)), node.children)
        for node, audience in walk(tree)
        if isinstance(node, Line)
    ]
    parts: dict[Rule, list[Tree]] = defaultdict(list)
    for rule, part in [((), tree), *lines]:
        if own := for_reader(part, lambda _: False):
            parts[rule].append(own)
    return parts


def places(tree: Tree) -> dict[str, set[Rule]]:
    """For each roll, the audiences that find it in the text. A quote or a spoiler is no place."""
    found: dict[str, set[Rule]] = defaultdict(set)
    for node, audience in walk(tree):
        if isinstance(node, RollRef) and not (node.concealed or node.quoted):
            found[node.id].add(rule_of(audience))
    return found


def stored_audience(game_id: int, rule: Rule) -> Audience:
    """A line that holds only a moved roll has no row yet."""
    return stored_audiences(game_id, [rule])[rule]
