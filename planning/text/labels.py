"""The label that starts a numbered heading: the "Phase 2" of "Phase 2: Schedule retries"."""

import re
from dataclasses import dataclass

NUMBER = r"\d{1,3}(?:[.-]\d{1,3})*[a-z]?"
ASIDE = r"\s*(?:\([^)]{0,40}\)\s*)?"
SEPARATOR = r"(?:[:：.)、–—-]\s*|$)"
KNOWN = r"(?i:phase|step|task|stage|milestone)"
SHAPES = [
    re.compile(r"\W{0,4}" + shape + r"(?P<title>.*)")
    for shape in (
        # "第1段階", "1단계"
        rf"(?P<label>第?(?P<number>\d{{1,3}}|[一二三四五六七八九十])\s?(?P<word>段階|阶段|階段|步|단계|章))\s*{SEPARATOR}?",
        # A word, a number and a separator, in any language: "Task 3 -", "阶段 1："
        rf"(?P<label>(?P<word>[^\W\d]{{1,20}})\s?(?P<number>{NUMBER})){ASIDE}{SEPARATOR}",
        # With a word that is sure to mean work, less will do: "Phase B:", "Step 2 Deploy"
        rf"(?P<label>(?P<word>{KNOWN}) (?P<number>[A-Z]|[IVX]{{1,4}})){ASIDE}{SEPARATOR}",
        rf"(?P<label>(?P<word>{KNOWN}|フェーズ|ステップ|阶段) ?(?P<number>{NUMBER}))\s+",
        r"(?P<label>(?P<word>)(?P<number>\d{1,3}(?:\.\d{1,3})*))[.):：]?\s+(?=.)",
    )
]


@dataclass(frozen=True)
class Label:
    """`word` is in lower case, and empty for a bare number. `title` is what follows."""

    text: str
    word: str
    number: str
    title: str


def label_of(heading: str) -> Label | None:
    for shape in SHAPES:
        if match := shape.fullmatch(heading):
            return Label(match["label"], match["word"].casefold(), match["number"], match["title"])
    return None


def split_heading(heading: str) -> tuple[str, str]:
    """("Phase 2", "Schedule retries"). The label is empty if there is none, or nothing else."""
    label = label_of(heading)
    return (label.text, label.title) if label and label.title else ("", heading)


def is_bare(heading: str) -> bool:
    """Such as "Phase 2", which renumbering hands to another section."""
    label = label_of(heading)
    return label is not None and not label.title
