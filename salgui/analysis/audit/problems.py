"""Judge each display against its expectation and against the rest of the set."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from salgui.analysis.audit.measure import MOST_SPOTS, Measured, Spot
from salgui.files.conditions import Trial, presence_in
from salgui.scene.audit import DIFFERENCES, AuditParameters

K = TypeVar("K", bound=Hashable)

_SAME_BACKGROUND = 2  # ΔE
_HARD = re.compile(r"conjunction|serial|inefficient|no[nt]?.?pop", re.IGNORECASE)
_EASY = re.compile(r"pop.?out|^pop$|^((?!no|dist).)*singleton$", re.IGNORECASE)
_NAMED_FEATURES = {
    "colour": "colou?r|hue",
    "luminance": "lum(inance)?|bright(ness)?|contrast",
    "area": "size|area",
    "shape": "shape|form",
    "orientation": "ori(entation)?|tilt",
}
# What can hardly be held equal while a feature is varied.
_COMES_WITH = {"colour": "luminance", "luminance": "colour", "shape": "area"}


@dataclass(frozen=True)
class Problem:
    kind: str
    text: str
    spots: Sequence[Spot] = ()


@dataclass(eq=False)
class Row:
    """A trial with its measurement, if its file could be read, and what is wrong with it."""

    trial: Trial
    measured: Measured | None
    expected: str = "any"
    problems: list[Problem] = field(default_factory=list)

    def add(self, kind: str, text: str, spots: Sequence[Spot] = ()) -> None:
        self.problems.append(Problem(kind, text, spots))


@dataclass(frozen=True)
class Condition:
    """`shared` is how most of its targets differ from their distractors."""

    name: str
    rows: list[Row]
    expected: str
    stated: bool
    shared: tuple[str, ...]
    distracting: bool  # most displays have a distractor that pops out


Pairs = list[tuple[Row, Measured]]


def _measured(rows: Iterable[Row]) -> Pairs:
    return [(row, row.measured) for row in rows if row.measured]


def _grouped(pairs: Pairs, key: Callable[[Row, Measured], K]) -> dict[K, Pairs]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[key(*pair)].append(pair)
    return groups


def _at(spots: Sequence[Sequence[float]]) -> str:
    *others, last = (f"({each[0]:.0f}, {each[1]:.0f})" for each in spots[:3])
    if len(spots) > 3:
        return (
            f"{', '.join(others)} and {'many' if len(spots) >= MOST_SPOTS else len(spots) - 2} more"
        )
    return f"{', '.join(others)} and {last}" if others else last


def _features_in(name: str) -> tuple[set[str], bool]:
    """The features that a condition's name mentions, and whether it is just one of them."""
    words = re.findall("[a-z]+", re.sub(r"set.?size|size.?\d", "", name.lower()))
    named = {k for k, v in _NAMED_FEATURES.items() if any(re.fullmatch(v, word) for word in words)}
    return named, bool(named) and name.isalpha()


def _expectation(name: str, pairs: Pairs) -> str:
    absent = [row.trial.present is False or seen.empty_mask for row, seen in pairs]
    declared = any(row.trial.present for row, _ in pairs)
    if (presence_in(name) is False and not declared) or (absent and all(absent)):
        return "absent"
    if _HARD.search(name):
        return "no-pop"
    popping = [seen.target_pops for _, seen in pairs if seen.target and seen.feature]
    if _EASY.search(name) or (popping and _features_in(name)[1]):
        return "pop"
    if not popping:
        return "any"
    # Displays with no condition may be of every kind.
    share = np.mean(popping)
    return "no-pop" if share <= 1 / 4 else "pop" if name or share > 1 / 2 else "any"


def _check_target(row: Row, seen: Measured) -> None:
    has_target = row.expected != "absent" and seen.stated is not None
    pops = seen.target_pops if has_target else seen.pops_out
    if has_target and seen.stated and not seen.target:
        x, y = seen.stated
        inside = -1 < x < seen.size[0] and -1 < y < seen.size[1]
        text = "There is no item at" if inside else "The image does not reach"
        row.add("target", f"{text} the stated target position, {_at([seen.stated])}.", [[x, y, 9]])
    elif row.expected == "absent" and seen.target_pops and seen.target:
        text = f"The target should be absent, but the item at {_at([seen.target])} pops out."
        row.add("expectation", text, [seen.target])
    elif row.expected == "pop" and not pops and seen.feature:  # too few items have no verdict
        why = f" {seen.sentence}" * (not seen.pops_out)
        row.add("expectation", f"The target should pop out, but does not.{why}")
    elif row.expected == "no-pop" and pops:
        row.add("expectation", f"The target should not pop out, but does. {seen.sentence}")


def _check_distractors(name: str, pairs: Pairs, stated: str | None) -> bool:
    """Flag the distractors that pop out. Return whether they are so usual as to be the design."""
    usual = len(pairs) >= 4 and np.mean([bool(seen.intruders) for _, seen in pairs]) > 0.6
    excused = False
    for row, seen in pairs if stated != "any" else ():
        # If only the distractor pops out, it is more likely the target, at a wrong position.
        if (
            usual
            and not stated
            and row.expected != "absent"
            and (seen.target_pops or _HARD.search(name))
        ):
            excused = True
            continue
        for feature, spots in seen.intruders.items():
            one = len(spots) == 1
            what = f"at {_at(spots)} {'pops' if one else 'pop'} out by {feature}."
            if row.expected == "absent":
                text = f"The target should be absent, but the {'item' if one else 'items'} {what}"
                row.add("expectation", text, spots)
            elif seen.stated:
                row.add("distractor", f"{'A distractor' if one else 'Distractors'} {what}", spots)
    return excused


def _check_items(row: Row, seen: Measured) -> None:
    if not seen.count:
        row.add("count", "It shows no items.")
    if seen.clipped:
        row.add("clipped", f"The border cuts off an item at {_at(seen.clipped)}.", seen.clipped)


def _amount(feature: str, value: float) -> str:
    if feature == "area":
        return f"{abs(math.expm1(value)):.0%} {'larger' if value > 0 else 'smaller'} than"
    if feature == "luminance":
        return f"{abs(value):.0f} L* {'lighter' if value > 0 else 'darker'} than"
    return f"{value:.0f} ΔE in hue or chroma from"


def _check_differences(name: str, pairs: Pairs, stated: tuple[str, ...] | None) -> tuple[str, ...]:
    """Flag the differences that are not intended, and return those that most targets have."""
    targeted = [(row, seen) for row, seen in pairs if seen.target and row.expected != "absent"]
    profiles = Counter(frozenset(seen.differences) for _, seen in targeted)
    named, alone = _features_in(name)
    for row, seen in targeted:
        own = frozenset(seen.differences)
        # What the target has beyond a kind of target that is more common here.
        plainer = [
            each
            for each, count in profiles.most_common()
            if each < own and count > profiles[own] and (each or row.expected == "no-pop")
        ]
        extra = own - plainer[0] if plainer else frozenset()
        if alone:
            extra |= own - {_COMES_WITH.get(each) for each in named}
        unintended = own - set(stated) if stated is not None else extra - named
        for feature in (each for each in DIFFERENCES if each in unintended):
            amount = _amount(feature, seen.differences[feature])
            text = f"The target differs in {feature}: it is {amount} any distractor."
            row.add("difference", text, [seen.target or []])
    counts = Counter(feature for _, seen in targeted for feature in seen.differences)
    return tuple(each for each in _NAMED_FEATURES if counts[each] > len(targeted) / 2)


def _rare(pairs: Pairs, key: Callable[[Measured], K]) -> Iterator[tuple[Row, Measured, K]]:
    """The displays whose value is at most half as common as the usual one, each with that one."""
    counts = Counter(key(seen) for _, seen in pairs)
    usual, most = counts.most_common(1)[0]
    if most > len(pairs) / 3:
        yield from ((row, seen, usual) for row, seen in pairs if 2 * counts[key(seen)] <= most)


def _due_count(count: int, counts: Counter[int], set_size: float | None) -> int:
    """How many items a display should have, given how often each count occurs in its group."""
    (usual, most), own = counts.most_common(1)[0], counts[count]
    if set_size is not None:
        # A whole group may have more for its placeholders, or one less for its absent target.
        agreed = most > max(1, counts.total() / 2) and usual >= set_size - 1
        return usual if agreed else round(set_size)
    # Set sizes may be mixed, so a count must be rare, or near a much more common one.
    commoner = [each for each in counts if counts[each] >= 2 * own]
    nearest = min(commoner, key=lambda each: abs(each - count), default=count)
    rare = 3 * own <= most and own <= max(2, 0.15 * counts.total())
    return nearest if rare or abs(nearest - count) <= 1 + (count > 8) else count


def _check_counts(pairs: Pairs, set_size: float | None) -> None:
    counts = Counter(seen.count for _, seen in pairs)
    due = {count: _due_count(count, counts, set_size) for count in counts}
    # Among mixed shapes, such as letters, many a single item looks like two.
    mixed = sum(bool(seen.merged) and due[seen.count] <= seen.count for _, seen in pairs)
    for row, seen in pairs:
        peers, short = (
            "its condition" + " and set size" * bool(set_size),
            seen.count < due[seen.count],
        )
        if seen.count not in (0, due[seen.count]):
            row.add(
                "count", f"It has {seen.count} items, where {peers} should have {due[seen.count]}."
            )
        if seen.merged and (short or mixed <= max(1, len(pairs) / 4)):
            row.add("overlap", f"Items seem to overlap at {_at(seen.merged)}.", seen.merged)
        if seen.target and seen.target_merged and short:
            row.add("overlap", "The target seems to overlap another item.", [seen.target])


def _check_looks(pairs: Pairs, only: Pairs) -> None:
    """Flag those of `only` whose size or background is rare among `pairs`."""
    wanted, shades = {row for row, _ in only}, {}
    typical: list[tuple[float, ...]] = []
    for colour, _ in Counter(
        tuple(seen.background) for _, seen in pairs if seen.plain
    ).most_common():
        near = (each for each in typical[:50] if math.dist(each, colour) <= _SAME_BACKGROUND)
        shades[colour] = next(near, colour)
        typical += [colour] * (shades[colour] is colour)
    for row, seen, (width, height) in _rare(pairs, lambda seen: tuple(seen.size)):
        if row in wanted:
            own = "×".join(map(str, seen.size))
            row.add("size", f"Its image size is {own} pixels, where most are {width}×{height}.")
    for row, seen, usual in _rare(pairs, lambda s: shades[tuple(s.background)] if s.plain else ()):
        if row in wanted and usual:
            gap = math.dist(seen.background, usual)
            text = f"differs from the usual one by {gap:.0f} ΔE" if seen.plain else "is not plain"
            row.add("background", f"Its background {text}.")


def judge(rows: list[Row], settings: AuditParameters) -> list[Condition]:
    """Give every row its expectation and its problems."""
    everything, expect, intended = _measured(rows), dict(settings.expect), dict(settings.intended)
    by_name, few, conditions = defaultdict(list), [], []
    for row in rows:
        row.problems = [Problem(*each) for each in row.trial.problems]
        by_name[row.trial.condition].append(row)
    for name, members in by_name.items():
        pairs, stated = _measured(members), expect.get(name.casefold(), expect.get("*"))
        listed = [
            pair for pair in pairs if not any(k == "no row" for k, _ in pair[0].trial.problems)
        ]
        expected = stated or _expectation(name, listed)
        for row, seen in listed:
            absent = row.trial.present is False or seen.empty_mask
            row.expected = "absent" if absent else expected
            if seen.plain:
                _check_target(row, seen)
            elif stated in ("pop", "no-pop"):
                row.add("expectation", f"The expectation cannot be checked. {seen.sentence}")
        displays = [pair for pair in listed if pair[1].plain]
        for pair in displays:
            _check_items(*pair)
        shared = _check_differences(
            name, displays, intended.get(name.casefold(), intended.get("*"))
        )
        groups = _grouped(displays, lambda row, _: (row.trial.set_size, row.expected == "absent"))
        distracting = False
        for (set_size, _), group in groups.items():
            distracting |= _check_distractors(name, group, stated)
            _check_counts(group, set_size)
        if len(pairs) >= 4:  # a whole condition may have its own size or background
            _check_looks(pairs, pairs)
        else:
            few += pairs
        conditions.append(
            Condition(name, members, expected, stated is not None, shared, distracting)
        )
    if few:
        _check_looks(everything, few)
    for group in _grouped(everything, lambda _, seen: seen.digest).values():
        for row, _ in group if len(group) > 1 else ():
            other = next(each for each, _ in group if each is not row).trial.name
            more = f" and {len(group) - 2} more" * (len(group) > 2)
            row.add("duplicate", f"It is a duplicate of {other}{more}.")
    return conditions
