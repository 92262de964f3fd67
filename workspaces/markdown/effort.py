"""A bound on the work of parsing, which a few odd shapes make far worse than linear.

Work is counted in steps and not in seconds, so that a text reads the same on every machine.
What lies beyond the bound is shown as plain text, under a note that says so.
"""

from typing import Any

from markdown_it import MarkdownIt
from markdown_it.parser_block import ParserBlock
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markdown_it.utils import EnvType

# An ordinary plan takes a step for every two to five characters.
MOST_STEPS = 1_000_000
STEPS_PER_CHARACTER, FREE_STEPS = 3, 10_000
# A quotation is one level, and a list is two.
DEEPEST = 40
# Every later stage looks at each heading several times.
STEPS_PER_HEADING = 20
CHARACTERS_PER_STEP = 20
NOTE = (
    '<p class="muted">This has more markup than banto formats in one text, '
    "so some of it is shown as it was written.</p>\n"
)


class Exhausted(Exception):
    pass


def spend(env: EnvType, steps: int) -> None:
    env["steps"] -= steps
    if env["steps"] < 0:
        raise Exhausted


class CountedState(StateBlock):
    def push(self, ttype: str, tag: str, nesting: Any) -> Token:
        spend(self.env, STEPS_PER_HEADING if ttype == "heading_open" else 1)
        return super().push(ttype, tag, nesting)


class CountedBlocks(ParserBlock):
    def parse(self, src: str, md: MarkdownIt, env: EnvType, tokens: list[Token]) -> list[Token]:
        env["steps"] = min(MOST_STEPS, FREE_STEPS + STEPS_PER_CHARACTER * len(src))
        try:
            spend(env, src.count("\n"))
            state = CountedState(src, md, env, tokens)
            super().tokenize(state, 0, state.lineMax)
        except Exhausted:
            lines = [0, src.removesuffix("\n").count("\n") + 1]
            tokens[:] = [Token("code_block", "code", 0, map=lines, content=src)]
        return tokens

    def tokenize(self, state: StateBlock, start: int, end: int) -> None:
        """The inside of a container, whose lines each level walks again."""
        is_quoted = state.parentType == "blockquote"
        super().tokenize(state, start, end)
        spend(state.env, ((end if is_quoted else state.line) - start) // 2)


class CountedInlines(ParserInline):
    def skipToken(self, state: StateInline) -> None:
        spend(state.env, 1)
        super().skipToken(state)


def plugin(parser: MarkdownIt) -> None:
    """It must come last, to put its rules before all others."""
    parser.block.__class__, parser.inline.__class__ = CountedBlocks, CountedInlines
    # Beyond its own limit the parser drops the rest of the document, so ours comes first.
    parser.options["maxNesting"] = DEEPEST + 5
    ends = {"alt": ["paragraph", "reference", "blockquote"]}
    parser.block.ruler.before(parser.block.ruler.get_all_rules()[0], "effort", _block, ends)  # type: ignore[arg-type]
    parser.inline.ruler.after("text", "effort", _inline)
    parser.core.ruler.at("inline", _parse_inlines)
    parser.add_render_rule("effort_note", lambda *args: NOTE)


def _block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    spend(state.env, 1 + (state.eMarks[start] - state.bMarks[start]) // CHARACTERS_PER_STEP)
    if silent and state.parentType == "reference":  # It copies all its lines for each new one.
        spend(state.env, (start - state.line) // 100)
    return not silent and state.level >= DEEPEST and paragraph(state, start, end, False)


def _inline(state: StateInline, silent: bool) -> bool:
    spend(state.env, 1)
    return False


def _parse_inlines(state: StateCore) -> None:
    for token in (token for token in state.tokens if token.type == "inline"):
        try:
            # Each of these starts a scan for an address, which 32 of them can share.
            links = token.content.count("](")
            spend(state.env, 1 + 10 * links + min(links, 32) * len(token.content) // 100)
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])
            # A long address that is defined once can be used thousands of times.
            used = (len(str(value)) for one in token.children for value in one.attrs.values())
            spend(state.env, sum(used) // 4)
        except Exhausted:
            token.children = [Token("text", "", 0, content=token.content)]
    if state.env["steps"] < 0:
        state.tokens.insert(0, Token("effort_note", "", 0))
