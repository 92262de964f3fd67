import pytest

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
    ],
)
def test_it_finds_the_units_of_work(content, titles):
    assert [unit.title for unit in outline(content)] == titles
