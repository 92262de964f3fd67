"""Finding the units of work in a plan."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from planning.text.document import LONGEST_CHECKED, Section, prose_lines, sections
from planning.text.labels import Label, label_of, split_heading
from workspaces import markdown

# The level of a unit that is a list item or an element, and so lies below every heading.
NO_HEADING = 7
# Far more than can become tickets. Unlike headings, they cost the parser nothing.
MOST_ELEMENTS = 10_000
# Numbers also count things that are not work.
NOT_WORK = {
    *("option", "alternative", "approach", "chapter", "section", "appendix", "story", "risk"),
    *("cause", "question", "decision", "example", "scenario", "finding", "figure", "table"),
    *("requirement", "us", "fr", "nfr", "adr", "q", "problem", "goal", "case", "v", "version"),
    *("test", "layer", "level", "tier", "rule", "note", "assumption"),
    *("案", "選択肢", "方案", "选项", "章", "原因", "リスク", "风险", "옵션"),
    *("opción", "opção", "capítulo", "chapitre", "kapitel", "risiko", "variante", "вариант"),
}
WORK = {
    *(
        "phase",
        "step",
        "task",
        "stage",
        "milestone",
        "pr",
        "sprint",
        "fase",
        "paso",
        "étape",
        "schritt",
    ),
    *("フェーズ", "ステップ", "タスク", "段階", "阶段", "步骤", "任务", "단계", "этап", "шаг"),
}
# What stands under such a heading is not to be done, however it is numbered.
ELSEWHERE = re.compile(
    r"\W*(?:(?:(?:other|design|rejected|considered) )?(?:alternatives?|options)(?: considered)?$"
    r"|rejected(?: approaches| ideas)?$|out of scope|non-?goals|appendix|root causes?|user stories"
    r"|future work|(?:acceptance|success) criteria|代替案|却下)",
    re.IGNORECASE,
)
STRUCK = re.compile(
    r"^[#\s]*~~|[(\[–—-]\s*(?:rejected|dropped|cancell?ed|superseded|won.t do|却下)[)\]*\s]*$", re.I
)
WORK_HEADING = re.compile(r"implement|changes|tasks|steps|phases|work\b|plan$|実装|变更", re.I)
PAST = re.compile(r"\W*(?:current|existing|previous|prior|related|recent)\b", re.IGNORECASE)
CHECKBOX = re.compile(r"\s*[-*+] \[[ xX]\]")
NUMBERED_BOX = re.compile(
    r"[-*+] \[[ xX-]\]\*? +[*_]*(?P<box>T?\d{1,3})[.):]?[*_]* +(?P<title>.+)"
    r"|(?P<item>\d{1,3})[.)] \[[ xX-]\] +(?P<words>.+)"
)
SUB_BOX = re.compile(r"[-*+] \[[ xX-]\]\*? +\d+\.\d")
ELEMENT_NAME = re.compile(
    r"""\A[^>]*\b(?:name|title)=["']([^"'>]+)|<(?:name|title)>\s*([^<]+)""", re.IGNORECASE
)


@dataclass(frozen=True)
class Unit:
    title: str
    section: Section


@lru_cache(maxsize=16)
def outline(content: str) -> tuple[Unit, ...]:
    """By the first shape that the plan has."""
    lines = prose_lines(content)
    headings = [one for one in sections(content) if not is_set_aside(content, one)]
    by_keyword = _by_keyword(headings)
    label = label_of(by_keyword[0].title) if by_keyword else None
    # An unknown word may be another language's "phase". Used once, it is "Python 3" more often.
    is_sure = label and label.word in WORK
    is_likely = label and (len(by_keyword) > 1 or label.number in ("0", "1"))
    found = (
        (by_keyword if is_sure else [])
        or list(_elements(content, lines))
        or _under_work_headings(headings)
        or (by_keyword if is_likely else [])
        or [s for s in _numbered(headings) if any(map(CHECKBOX.match, lines[s.start : s.end]))]
        or [one for one in _numbered_boxes(lines) if not is_set_aside(content, one)]
    )
    return tuple(Unit(split_heading(section.title)[1], section) for section in outermost(found))


@lru_cache(maxsize=16)
def parts(content: str) -> dict[int, Section]:
    """All that a ticket can quote, by first line: the sections, and units without a heading."""
    found = {*sections(content), *(unit.section for unit in outline(content))}
    return {part.start: part for part in sorted(found, key=lambda part: part.start)}


def find(content: str, heading: str) -> list[Section]:
    """The parts with this heading or, failing that, with it under another number or none."""
    everything = parts(content).values()
    title = split_heading(heading)[1].casefold()
    return [part for part in everything if part.title == heading] or [
        part for part in everything if split_heading(part.title)[1].casefold() == title
    ]


def is_set_aside(content: str, part: Section) -> bool:
    """Whether the plan says that this is not to be done."""
    return holder(_asides(content), part) is not None


def outermost(found: Sequence[Section]) -> list[Section]:
    kept: list[Section] = []
    for section in found:
        if not kept or not kept[-1].contains(section):
            kept.append(section)
    return kept


def holder(apart: Sequence[Section], part: Section) -> Section | None:
    """Of sections that follow one another, the one that is this part or contains it."""
    index = bisect_right(apart, part.start, key=lambda one: one.start) - 1
    return apart[index] if index >= 0 and part.start <= apart[index].end else None


@lru_cache(maxsize=16)
def _asides(content: str) -> list[Section]:
    lines = prose_lines(content)
    return outermost([one for one in sections(content) if _is_aside(one, lines)])


def _is_aside(section: Section, lines: list[str]) -> bool:
    label = label_of(section.title)
    if section.level == 1:
        return False
    if label and label.word:
        return label.word in NOT_WORK - {"section", "chapter", "story", "us"} or bool(
            STRUCK.search(lines[section.start - 1])
        )
    title = split_heading(section.title)[1]
    return bool(ELSEWHERE.match(title) or STRUCK.search(lines[section.start - 1]))


def _labels(headings: Sequence[Section]) -> dict[Section, Label]:
    return {section: label for section in headings if (label := label_of(section.title))}


def _by_keyword(headings: Sequence[Section]) -> list[Section]:
    """The headings that use the plan's outermost keyword, such as every "Phase N"."""
    only_title = sum(section.level == 1 for section in headings) == 1
    words = {
        section: label.word
        for section, label in _labels(headings).items()
        if label.word and label.word not in NOT_WORK and not (only_title and section.level == 1)
    }
    counts = Counter(words.values())
    # A word that is used once, such as "OAuth 2: background", gives way to one that repeats.
    best = min(
        words,
        key=lambda s: (words[s] not in WORK, counts[words[s]] == 1, s.level, -counts[words[s]]),
        default=None,
    )
    return [section for section, word in words.items() if best and word == words[best]]


def _numbered(headings: Sequence[Section]) -> list[Section]:
    return [section for section, label in _labels(headings).items() if not label.word]


def _under_work_headings(headings: Sequence[Section]) -> list[Section]:
    """Numbered headings under those such as "Implementation"."""
    titles = {one: split_heading(one.title)[1] for one in headings if one.level > 1}
    parents = outermost(
        [
            one
            for one, title in titles.items()
            if WORK_HEADING.search(title) and not PAST.match(title)
        ]
    )
    return [one for one in _numbered(headings) if holder(parents, one) not in (None, one)]


def _numbered_boxes(lines: list[str]) -> list[Section]:
    """Each reaches to the next line at the margin that is not one of its own steps."""
    found = []
    for index, line in enumerate(lines):
        if match := NUMBERED_BOX.fullmatch(line):
            end = index + 1
            while end < len(lines) and (lines[end][:1] in " \t" or SUB_BOX.match(lines[end])):
                end += 1
            number = (match["box"] or match["item"]).removeprefix("T")
            title = re.sub(r"[*`]", "", match["title"] or match["words"]).strip()
            found.append(_headless(f"{number}. {title}", index, end))
    return found if len(found) > 1 else []


def _elements(content: str, lines: list[str]) -> Iterator[Section]:
    """<task> elements, named by an attribute, by a child, or else by their first words."""
    if "</task>" not in content:
        return
    raw, start, count = markdown.lines_of(content), None, 0
    for index, line in enumerate(lines):
        if re.match(r"\s*<task[\s>]", line):
            start = index
        if start is not None and count < MOST_ELEMENTS and "</task>" in raw[index]:
            text, count = "\n".join(raw[start : index + 1])[:LONGEST_CHECKED], count + 1
            named = ELEMENT_NAME.search(text)
            words = (named[1] or named[2]) if named else re.sub(r"<[^<>]*>", "\n", text).strip()
            title = words.partition("\n")[0].strip()[:200] or f"Task {count}"
            yield _headless(
                title if label_of(title) else f"Task {count}: {title}", start, index + 1
            )
            start = None


def _headless(title: str, index: int, end: int) -> Section:
    return Section(NO_HEADING, title, f"L{index + 1}", index + 1, end)
