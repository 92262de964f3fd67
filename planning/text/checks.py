"""What can be found wrong with a plan from its text alone, and the files that it names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from planning.text import dependencies
from planning.text.document import prose_lines, sections
from planning.text.labels import split_heading
from planning.text.outline import Unit, outline
from workspaces import markdown

CRITERIA = re.compile(
    r"acceptance|success criteria|done when|definition of done|verification"
    r"|受け?入れ?|完了条件|验收",
    re.IGNORECASE,
)
OPEN_QUESTIONS = re.compile(r"(open|unresolved|outstanding) (questions|issues)", re.IGNORECASE)
SETTLED = re.compile(r"\W*(none|no open|no remaining|n/a)\b|.*\[[xX]\]|\W*~~", re.IGNORECASE)
ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")

PATH = re.compile(r"`(?:\./)?((?:[\w.@+-]+/)*[\w.@+-]*\w\.[A-Za-z]\w{0,9})(?::\d+(?:-\d+)?)?`")
# Without a folder, `settings.DEBUG` looks just like a file, so such a name needs a known ending.
ENDINGS = re.compile(
    r"\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|swift|[ch]|cpp|cs|php|sh|sql|html|s?css|vue|svelte|md"
    r"|json|ya?ml|toml|ini|cfg|txt)$"
)
FILES_LABEL = re.compile(r"\W*(?:\w+ )?files?\b[\w ()]{0,24}?[*_]*(?::|$)", re.IGNORECASE)
CHANGE_VERB = re.compile(r"\b(modify|update|edit|change|delete|remove|refactor)\W+$", re.IGNORECASE)
AND = re.compile(r", ?|,? (and|&) ")
NEW_BEFORE = re.compile(
    r"\b(new|create|add|to)(?: an?| the| new| file| module)*\W+$", re.IGNORECASE
)
NEW_AFTER = re.compile(
    r"[\s*_:(\[|—–-]*(new|created?|to be created)\s*(file)?\s*([)\]:|,.—–*-]|$)", re.I
)


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    kind: str
    text: str


@dataclass(frozen=True)
class NamedFile:
    line: int
    path: str
    is_changed: bool  # the plan says that it exists and will be changed
    is_new: bool


@markdown.remembered
def findings(content: str) -> tuple[Finding, ...]:
    lines, phases = prose_lines(content), outline(content)
    found = [*_criteria(lines, phases), *_dependencies(content), *_questions(content, lines)]
    return tuple(found)


@markdown.remembered
def named_files(content: str) -> tuple[NamedFile, ...]:
    found, label = [], ""
    for number, line in enumerate(prose_lines(content), start=1):
        if FILES_LABEL.match(line):
            label = line
        elif line.strip() and not (line.startswith((" ", "|")) or ITEM.match(line)):
            label = ""
        verb_reaches = -1  # the end of the last path that a verb such as "update" applies to
        for index, match in enumerate(PATH.finditer(line)):
            path, before = match[1], line[max(0, match.start() - 40) : match.start()]
            if ".." in path or not ("/" in path or ENDINGS.search(path)):
                continue
            is_new = bool(
                NEW_BEFORE.search(before)
                or NEW_AFTER.match(line, match.end())
                or re.search(r"\b(new|create)", label.partition("`")[0], re.IGNORECASE)
            )
            is_listed = bool(label) and (index == 0 or label == line)
            goes_on = verb_reaches >= 0 and AND.fullmatch(line, verb_reaches, match.start())
            verb_reaches = match.end() if goes_on or CHANGE_VERB.search(before) else -1
            is_changed = not is_new and (is_listed or verb_reaches >= 0)
            found.append(NamedFile(number, path, is_changed, is_new))
    return tuple(found)


def _criteria(lines: list[str], phases: Sequence[Unit]) -> Iterator[Finding]:
    for phase in phases:
        if not any(map(CRITERIA.search, lines[phase.section.start : phase.section.end])):
            yield Finding(
                phase.section.start, "criteria", f"{_label(phase)} has no acceptance criteria."
            )


def _dependencies(content: str) -> Iterator[Finding]:
    needs: dict[Unit, dict[Unit, int]] = {}
    for one in dependencies.stated(content):
        if one.needed:
            needs.setdefault(one.unit, {})[one.needed] = one.line
        else:
            text = f"{_label(one.unit)} depends on {one.number}, but the plan has no such phase."
            yield Finding(one.line, "dependency", text)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        names = " → ".join(map(_label, loop[:12]))
        yield Finding(needs[loop[0]][loop[1]], "dependency", f"These wait for each other: {names}.")


def _questions(content: str, lines: list[str]) -> Iterator[Finding]:
    for section in sections(content):
        if OPEN_QUESTIONS.search(section.title):
            body = [line for line in lines[section.start : section.end] if line.strip()]
            items = [line for line in body if ITEM.match(line)] or body[:1]
            if count := sum(not SETTLED.match(item) for item in items):
                text = "1 question is" if count == 1 else f"{count} questions are"
                yield Finding(section.start, "questions", f"{text} still open.")


def _label(phase: Unit) -> str:
    label = split_heading(phase.section.title)[0] or phase.section.title
    return f"Section {label}" if label[:1].isdigit() else label
