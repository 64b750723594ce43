"""Judge each display against its expectation and against the rest of the set."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from salgui.analysis.audit.measure import MOST_SPOTS, Measured, Spot
from salgui.files.conditions import ABSENT_NAME, Trial
from salgui.scene.audit import DIFFERENCES, AuditParameters

K = TypeVar("K", bound=Hashable)

_SAME_BACKGROUND = 2  # ΔE
_NAMED_EXPECTATIONS = {
    "absent": ABSENT_NAME,
    "no-pop": re.compile(r"conjunction|serial|inefficient|no[nt]?.?pop", re.IGNORECASE),
    "pop": re.compile(r"pop.?out|^pop$|singleton", re.IGNORECASE),
}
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


def _expectation(name: str, pairs: Pairs) -> str:
    if named := next((k for k, words in _NAMED_EXPECTATIONS.items() if words.search(name)), None):
        return named
    if pairs and all(row.trial.present is False or seen.empty_mask for row, seen in pairs):
        return "absent"
    popping = [seen.target_pops for _, seen in pairs if seen.target]
    share = np.mean(popping) if popping else 0.5
    return "pop" if share >= 2 / 3 else "no-pop" if share <= 1 / 4 else "any"


def _check_target(row: Row, seen: Measured) -> None:
    has_target = row.expected != "absent" and seen.stated is not None
    if has_target and seen.stated and not seen.target:
        x, y = seen.stated
        inside = -1 < x < seen.size[0] and -1 < y < seen.size[1]
        text = "There is no item at" if inside else "The image does not reach"
        row.add("target", f"{text} the stated target position, {_at([seen.stated])}.", [[x, y, 9]])
    elif row.expected == "absent" and seen.target_pops and seen.target:
        text = f"The target should be absent, but the item at {_at([seen.target])} pops out."
        row.add("expectation", text, [seen.target])
    elif row.expected == "pop" and not (seen.target_pops if has_target else seen.pops_out):
        why = f" {seen.sentence}" * (not seen.pops_out)
        row.add("expectation", f"The target should pop out, but does not.{why}")
    elif row.expected == "no-pop" and (seen.target_pops if has_target else seen.pops_out):
        row.add("expectation", f"The target should not pop out, but does. {seen.sentence}")
    for feature, spots in seen.intruders.items():
        verb = "pops" if len(spots) == 1 else "pop"
        what = f"at {_at(spots)} {verb} out by {feature}."
        if row.expected == "absent":
            items = "item" if len(spots) == 1 else "items"
            row.add("expectation", f"The target should be absent, but the {items} {what}", spots)
        elif has_target:
            row.add(
                "distractor",
                f"{'A distractor' if len(spots) == 1 else 'Distractors'} {what}",
                spots,
            )


def _check_items(row: Row, seen: Measured) -> None:
    if not seen.count:
        row.add("count", "It shows no items.")
    if seen.clipped:
        row.add("clipped", f"The border cuts off an item at {_at(seen.clipped)}.", seen.clipped)
    if seen.merged:
        row.add("overlap", f"Items seem to overlap at {_at(seen.merged)}.", seen.merged)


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
    words = re.findall("[a-z]+", re.sub(r"set.?size|size.?\d", "", name.lower()))
    named = {k for k, v in _NAMED_FEATURES.items() if any(re.fullmatch(v, word) for word in words)}
    for row, seen in targeted:
        own = frozenset(seen.differences)
        # What the target has beyond a kind of target that is far more common here.
        plainer = [
            each for each, n in profiles.most_common() if each < own and n >= 2 * profiles[own]
        ]
        extra = own - plainer[0] if plainer else frozenset()
        if len(words) == 1 and named:
            extra |= own - {_COMES_WITH.get(each) for each in named}
        unintended = own - set(stated) if stated is not None else extra - named
        for feature in (each for each in DIFFERENCES if each in unintended):
            amount = _amount(feature, seen.differences[feature])
            text = f"The target differs in {feature}: it is {amount} any distractor."
            row.add("difference", text, [seen.target or []])
    counts = Counter(feature for _, seen in targeted for feature in seen.differences)
    return tuple(each for each in _NAMED_FEATURES if counts[each] > len(targeted) / 2)


def _rare(pairs: Pairs, key: Callable[[Measured], K]) -> Iterator[tuple[Row, Measured, K]]:
    """The displays whose value few share, each with the most common value."""
    counts = Counter(key(seen) for _, seen in pairs)
    usual, most = counts.most_common(1)[0]
    for row, seen in pairs:
        if (own := counts[key(seen)]) * 3 <= most and own <= max(2, 0.15 * len(pairs)):
            yield row, seen, usual


def _check_counts(pairs: Pairs, set_size: float | None) -> None:
    odd = list(_rare(pairs, lambda seen: seen.count))
    usual, most = Counter(seen.count for _, seen in pairs).most_common(1)[0]
    if set_size is not None:
        # A whole group may be off by its placeholders or its cue; a lone display may not.
        usual = usual if most > max(1, len(pairs) / 2) else round(set_size)
        odd = [(row, seen, usual) for row, seen in pairs if seen.count != usual]
    for row, seen, usual in odd:
        peers = "its condition and set size" if set_size else "its condition"
        if seen.count:
            row.add("count", f"It has {seen.count} items, where {peers} should have {usual}.")
        if seen.target and seen.target_merged and seen.count < usual:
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
        for (set_size, _), group in groups.items():
            _check_counts(group, set_size)
        if len(pairs) >= 4:  # a whole condition may have its own size or background
            _check_looks(pairs, pairs)
        else:
            few += pairs
        conditions.append(Condition(name, members, expected, stated is not None, shared))
    if few:
        _check_looks(everything, few)
    for group in _grouped(everything, lambda _, seen: seen.digest).values():
        for row, _ in group if len(group) > 1 else ():
            other = next(each for each, _ in group if each is not row).trial.name
            more = f" and {len(group) - 2} more" * (len(group) > 2)
            row.add("duplicate", f"It is a duplicate of {other}{more}.")
    return conditions
