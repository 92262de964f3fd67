"""What a plan says about which unit waits for which. Order alone says nothing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from planning.text.document import prose_lines
from planning.text.labels import label_of
from planning.text.outline import Unit, outline

WAITS = re.compile(
    r"\b(?P<reverse>prerequisites? (?:for|of)|(?:un)?blocks(?=[*_]*:))"
    r"|\b(?P<sure>depend(?:s|ent)?[ _](?:up)?on|blocked[ _]by|builds on"
    r"|can(?:not|'t) (?:start|begin) (?:until|before))\b"
    r"|\b(?:depends|dependenc(?:y|ies)|requires|prerequisites?)\b|(?P<trailing>に依存)"
    r"|依存|依赖|前提|前置"
    r"|^[\s>*_-]*(?:after|needs)(?=[*_]*:)",
    re.IGNORECASE,
)
IS_LABEL = re.compile(r"[\s*_]*(?:[:：=|>]|$)")
DENIED = re.compile(
    r"(?:\bno|\bnothing|\bnone|\bnot|n't|\bnever|\bwithout)\W*(?:\w+\W+)?$", re.IGNORECASE
)
NOTHING = re.compile(r"\W*(?:nothing|none|no |n/a|なし|無し|无|しない)", re.IGNORECASE)
# Where a statement ends, and a remark such as "but not Phase 3" begins.
REMARK = re.compile(
    r"[.。](?:\s|$)|\s[–—-]\s|\b(?:which|before|but|not|can|parallel|alongside|independent)\b", re.I
)
ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
NUMBER = r"(?:\d{1,3}(?:\.\d{1,3})*[a-z]?|(?-i:[IVX]{1,4}|[A-Z]))(?![a-z0-9])"
BETWEEN = r"\s*(?:,\s*and|[,;]|、|and|&|\+|/|と|和|[–~-]|to|through)\s*"
NUMBERS = rf"#?{NUMBER}(?:{BETWEEN}#?{NUMBER})*"
# A statement ties every unit on its left to every one on its right, and a range names hundreds.
MOST_NAMED = 250
MOST_VERBS_IN_A_LINE = 10
MOST_STATEMENTS = 5000
MOST_PAIRS = 100_000


@dataclass(frozen=True)
class Dependency:
    """`needed` is None when the plan has no unit with that `number`."""

    line: int
    unit: Unit
    needed: Unit | None
    number: str


class Names:
    """The ways in which a plan's text refers to its units."""

    def __init__(self, units: Sequence[Unit]) -> None:
        labelled = {unit: label for unit in units if (label := label_of(unit.section.title))}
        self.units = {label.number.lower(): unit for unit, label in reversed(labelled.items())}
        self.titles = {unit.title.casefold(): number for number, unit in self.units.items()}
        words = {label.word for label in labelled.values()} - {""}
        word = "|".join(map(re.escape, words or ("step", "task", "section", "phase")))
        self.span = re.compile(rf"(\d) (?:to|through) (?:{word})\s*", re.IGNORECASE)
        self.mention = re.compile(rf"(?:{word})s?[\s-]*({NUMBERS})", re.IGNORECASE)

    def numbers_in(self, text: str) -> list[str]:
        text = self.span.sub(r"\1 to ", text)
        named = (number for found in self.mention.findall(text) for number in self._split(found))
        return list(islice(named, MOST_NAMED))

    def listed_in(self, text: str) -> list[str]:
        """Where only units can be meant, so that a bare number or a title will do."""
        plain = text.strip(" \t*_`:：=>\"'[].")
        if re.fullmatch(NUMBERS, plain, re.IGNORECASE) and re.search(r"\d", plain):
            return self._split(plain)
        names = (name.strip(' *_`"“”').casefold() for name in [plain, *re.split("[,、]", plain)])
        return self.numbers_in(text) or [self.titles[name] for name in names if name in self.titles]

    def unit(self, number: str) -> Unit | None:
        """A sub-phase stands for its phase."""
        return self.units.get(number) or self.units.get(re.split(r"[.a-z-]", number)[0])

    def _split(self, text: str) -> list[str]:
        room = MOST_NAMED

        def spell_out(span: re.Match[str]) -> str:
            nonlocal room
            first = int(span[1])
            last = min(int(span[2]), first + room)
            room -= max(0, last - first)
            # "Phase 2-1" is a sub-phase, and no range.
            return ",".join(map(str, range(first, last + 1))) if first < last else span[1]

        text = re.sub(r"(?<![.\d])(\d+)\s*(?:[–~-]|to|through)\s*(\d+)", spell_out, text)
        return [number.lower() for number in re.findall(rf"(?<![a-z]){NUMBER}", text, re.I)]


@lru_cache(maxsize=16)
def stated(content: str) -> tuple[Dependency, ...]:
    units, lines = outline(content), prose_lines(content)
    names = Names(units)
    owners = {n: unit for unit in units for n in range(unit.section.start, unit.section.end + 1)}
    found, pairs = {}, 0
    statements = chain(_sentences(lines, names), _tables(lines, names))
    for line, subjects, numbers, is_reverse in islice(statements, MOST_STATEMENTS):
        pairs += max(1, len(subjects)) * len(numbers)
        if pairs > MOST_PAIRS:
            break
        for subject in [names.unit(number) for number in subjects] or [owners.get(line)]:
            for number in numbers:
                other = names.unit(number)
                unit, needed = (other, subject) if is_reverse else (subject, other)
                is_own_step = unit == needed and number not in names.units
                if subject and unit and not is_own_step:
                    found[unit, needed or number] = Dependency(line, unit, needed, number)
    return tuple(found.values())


# The line, the units that it speaks of if not its own, those it names, and whether they wait.
Statement = tuple[int, list[str], list[str], bool]


def _sentences(lines: list[str], names: Names) -> Iterator[Statement]:
    in_list = False
    for number, line in enumerate(lines, start=1):
        if verbs := list(islice(WAITS.finditer(line), MOST_VERBS_IN_A_LINE)):
            in_list = not line[verbs[-1].end() :].strip(" *_:：")
            following = lines[number] if number < len(lines) else ""
            is_wrapped = (
                line[-1:].isalnum() and following[:1].isalpha() and not WAITS.search(following)
            )
            text = f"{line} {following}" if is_wrapped else line
            for verb, end in zip(
                verbs, [*(one.start() for one in verbs[1:]), len(text)], strict=True
            ):
                subjects, wanted = _read(verb, text[: verb.start()], text[verb.end() : end], names)
                yield number, subjects, wanted, bool(verb["reverse"])
        elif in_list and not line.strip():
            continue
        elif in_list and (item := ITEM.match(line)):
            if not NOTHING.match(line, item.end()):
                yield number, [], names.listed_in(REMARK.split(line[item.end() :])[0]), False
        else:
            in_list = False


def _read(verb: re.Match[str], before: str, rest: str, names: Names) -> tuple[list[str], list[str]]:
    """The units that one statement is about, if not its own, and those that it names."""
    if DENIED.search(before[-100:]) or NOTHING.match(rest):
        return [], []
    before = re.split(r"[.;。·|]\s*(?!\d)", before)[-1]
    if verb["trailing"]:
        subject, _, named = before.rpartition("は")
        return names.numbers_in(subject), names.numbers_in(named)
    # A word such as "requires" also has other objects, so it counts only right before a unit.
    is_label = IS_LABEL.match(rest)
    if not (is_label or verb["sure"] or names.mention.match(rest.lstrip(" *_"))):
        return [], []
    rest = re.sub(r"^=([\"'])(.*?)\1.*|</.*", lambda found: found[2] or "", rest)
    subjects = [] if WAITS.search(before) else names.numbers_in(before)
    return subjects, names.listed_in(REMARK.split(rest)[0].strip(" |·"))


def _tables(lines: list[str], names: Names) -> Iterator[Statement]:
    """A table with a row for each unit, and a column such as "Depends on"."""
    column, is_inside = None, False
    for number, line in enumerate(lines, start=1):
        cells = line.strip().strip("|").split("|") if line.startswith("|") else []
        if cells and not is_inside:
            column = next((at for at, cell in enumerate(cells) if at and WAITS.search(cell)), None)
        elif column and column < len(cells):
            label = label_of(cells[0].strip(" *"))
            if subjects := [label.number.lower()] if label else names.listed_in(cells[0]):
                yield number, subjects, names.listed_in(cells[column]), False
        is_inside = bool(cells)
