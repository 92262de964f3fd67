import pytest

from planning.text.dependencies import stated
from planning.text.outline import outline


@pytest.mark.parametrize(
    ("content", "titles"),
    [
        ("# T\n## Overview\n## Phase 1: A\n### Criteria\n## Phase 2: B\n## Risks\n", ["A", "B"]),
        ("# T\n## Work\n#### Task 0 - A\n#### Task 1. B\n", ["A", "B"]),
        ("## 阶段 1：准备\n## 阶段 2：上线\n", ["准备", "上线"]),
        (
            "## Phase 1: A\n### Phase 1-1: Part\n### Step 1: x\n### Step 2: y\n## Phase 2: B",
            ["A", "B"],
        ),
        ("# Phase 3: The plan\n## Step 1: A\n## Step 2: B\n", ["A", "B"]),
        (
            "## OAuth 2: Why\n## Option 1: No\n## Option 2: No\n## Phase 1: A\n## Phase 2: B",
            ["A", "B"],
        ),
        ("## 1. Background\n## 2. Changes\n### 2.1 A\n### 2.2 B\n## 3. Risks\n", ["A", "B"]),
        ("## 1. A\n- [ ] step\n## 2. Notes\ntext\n## 3. B\n- [x] step\n", ["A", "B"]),
        ("## Phase 1: A\n````\n```\n## Phase 2: Code\n```\n````\n> ## Phase 3: Quoted\n", ["A"]),
        ("## Phase 1: A\n- x\n  ```\n  ## Phase 2: B\n  ```\n```\n## Phase 3: Unclosed\n", ["A"]),
        ("## Phase 1\n## Phase 2\n", ["Phase 1", "Phase 2"]),
        ("# T\n## 1. Background\n## 2. Goals\n", []),
        ("## 第1章 背景\n## 第1段階：準備\n## 第2段階 公開\n", ["準備", "公開"]),
        ("## Phase A: One\n## Phase II - Two\n## Phase 3 Three\n", ["One", "Two", "Three"]),
        ("## Option 1: No\n### Step 1: x\n### Step 2: y\n## Plan\n### Step 1: A\n", ["A"]),
        ("## Alternatives considered\n### Phase 1: x\n## Phase 1: A\n", ["A"]),
        ("## ~~Phase 1: x~~\n## Phase 2: y (rejected)\n## Phase 3: Options\n", ["Options"]),
        ("## User stories\n### 1. x\n- [ ] a\n## Root causes\n### 1. y\n- [ ] b\n", []),
        ("- [ ] 1. **A**\n  - step\n- [ ] 1.1 Part\n\n- [x] 2. `B`\n\nNotes.\n", ["A", "B"]),
        ("## Work\n### Step 1: A\n## Testing\n### Check 1: x\n### Check 2: y\n", ["A"]),
        ("## Python 3.12 support\n## Changes\n### 1. A\n", ["A"]),
        ("## Current implementation\n### 1. x\n## Proposed changes\n### 1. A\n", ["A"]),
        (
            "## API changes\n### 1. Export options\n## UI changes\n### 2. B\n",
            ["Export options", "B"],
        ),
        ("1. [ ] A\n   - [ ] step\n2. [ ] B\n", ["A", "B"]),
        ("- [ ] Buy milk\n- [ ] Walk\n\n## Acceptance criteria\n1. [ ] x\n2. [ ] y\n", []),
        (
            '<tasks>\n<task type="auto">\n  <name>Task 1: A</name>\n\n  <do>x</do>\n</task>\n'
            '<task name="B">y</task>\n</tasks>\n\n```\n<task>Code</task>\n```\n',
            ["A", "B"],
        ),
    ],
)
def test_it_finds_the_units_of_work(content, titles):
    assert [unit.title for unit in outline(content)] == titles


@pytest.mark.parametrize(
    ("said", "pairs"),
    [
        ("", ""),
        ("**Depends on:** Phase 1", "DA"),
        ("Depends on: Phases 1–3", "DA DB DC"),
        ("Blocked by: 1, 3", "DA DC"),
        ("Requires Phase 2.1, but not Phase 3.", "DB"),
        ("### Dependencies\n\n- Phase 1 (the table)\n- Redis 2\n- C\n\nThen Phase 2.", "DA DC"),
        ("依存：Phase 2", "DB"),
        ("**Blocks:** Phase 3", "CD"),
        ("Phase 2 depends on Phase 1.", "BA"),
        ("Depends on: nothing (runs beside Phase 1)", ""),
        ("This does not depend on Phase 1. It comes after Phase 3.", ""),
        ("**Depends on:** Phase 1 · **Blocks:** Phase 3", "DA CD"),
        ("Depends on: Phase 1. Blocks: Phase 3", "DA CD"),
        ("Prerequisite for Phase 3", "CD"),
        ("It requires a flag, which Phase 3 removes. Update the dependencies before Phase 3.", ""),
        ("Depends on: Phase 1 - 3 days of work", "DA"),
        ("Nothing here depends on Phase 1.", ""),
        ("It depends on the table added in\nPhase 1.", "DA"),
        ("Depends on: Phase 1 through Phase 3", "DA DB DC"),
        ("Depends on: Phase 1; Phase 3", "DA DC"),
        ("| Depends on | Phase 1 |", "DA"),
        ("Cannot start until Phase 1 is merged.", "DA"),
        ("Phase 1に依存する。", "DA"),
        ("It requires 3 servers, as in Python 3.", ""),
        ("```\nDepends on: Phase 1\n```", ""),
        ("## Order\n\n| Phase | Depends on |\n|---|---|\n| 2: B | 1 |\n| Phase 3 | — |", "BA"),
    ],
)
def test_dependencies_come_from_what_is_stated(said, pairs):
    content = f"## Phase 1: A\n## Phase 2: B\n## Phase 3: C\n## Phase 4: D\n\n{said}\n"
    assert [one.unit.title + one.needed.title for one in stated(content)] == pairs.split()


def test_an_element_states_its_dependencies_in_an_attribute():
    content = '<task name="A">x</task>\n<task name="B" depends_on="1" type="2">y</task>\n'
    assert [(one.unit.title, one.needed.title) for one in stated(content)] == [("B", "A")]
