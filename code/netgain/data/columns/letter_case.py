"""Whether spellings that differ in case alone are one level, as `Yes` and `YES` are, or two, as `Cm7` and `CM7`."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection

from netgain.data.columns.text import Distinct, fold

SHORT_WORDS = {"y", "n", "s", "t", "f", "m", "no", "si", "sí", "ja", "ok", "on", "up", "na", "n/a"}
_LETTERS = re.compile(r"[^\W\d_]{3,}")


def case_may_matter(spellings: Collection[str]) -> bool:
    """Not in a word that is typed in lower case, upper case or with capitals. In a short code it may."""
    folded = fold(next(iter(spellings)))
    is_word = folded in SHORT_WORDS or any(len(set(letters)) > 1 for letters in _LETTERS.findall(folded))
    odd = [text for text in spellings if text not in (text.lower(), text.upper(), text.title(), text.capitalize())]
    return not is_word or len(odd) > 1


def case_clashes(distinct: Distinct) -> list[Counter[str]]:
    """Each set of spellings whose case may matter, with their numbers of rows."""
    alike: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for spelling, count in zip(distinct.values.to_pylist(), distinct.counts.tolist(), strict=True):
        alike[fold(spelling)].append((spelling, count))
    clashes = []
    for group in (group for _, group in sorted(alike.items()) if len(group) > 1):
        rows: Counter[str] = Counter()
        for spelling, count in sorted(group):
            rows[fold(spelling, match_case=True)] += count
        if len(rows) > 1 and case_may_matter(rows):
            clashes.append(rows)
    return clashes


def is_deliberate(clash: Counter[str]) -> bool:
    """Every spelling is common, and one mixes the cases. Careless typing gives `sp` for `SP`, or a rare `Sp`."""
    code = next(iter(clash))
    if clash.keys() == {code.lower(), code.title(), code.upper()} and len(set(code.lower())) == len(code):
        return False  # `sp`, `Sp` and `SP`, unlike the genotypes `aa`, `Aa` and `AA`
    return min(clash.values()) >= clash.total() / 10 and any(text.lower() != text != text.upper() for text in clash)
