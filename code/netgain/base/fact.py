"""Something to tell the reader, as a kind and its values. The macro of that name puts it into words.

The macros are in `report/templates/facts_*.md.j2`, and serve the console and the report alike.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator

from netgain.base import phrases
from netgain.base.errors import UserError
from netgain.base.record import Record
from netgain.base.task import METRICS

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parents[1] / "report" / "templates"
VERBATIM = "verbatim"


class Fact(Record):
    kind: str
    values: dict[str, "bool | int | float | str | tuple[str, ...] | tuple[int, ...] | Fact | None"] = {}

    @classmethod
    def of(cls, kind: str, **values: Any) -> Self:
        """`values` are the macro's arguments, but for those that name a field. NumPy's numbers become Python's."""
        plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in values.items()}
        fields = {name: plain.pop(name) for name in cls.model_fields if name in plain}
        return cls(kind=kind, values=plain, **fields)

    @classmethod
    def verbatim(cls, sentence: str) -> Self:
        """English as it stands: what an earlier release stored, or what only the console ever shows."""
        return cls(kind=VERBATIM, values={VERBATIM: sentence})

    def __str__(self) -> str:
        """For the console: plain English, with advice on what to do."""
        return _on_the_console()(self)


# Release 0.2.0 stored a sentence in this place.
StoredFact = Annotated[Fact, BeforeValidator(lambda old: Fact.verbatim(old) if isinstance(old, str) else old)]


def wording(jinja: "Environment", **helpers: object) -> Callable[[Fact], str]:
    """A function from a fact to one line of text. `helpers` are the names that the macros use."""
    from jinja2 import UndefinedError

    @cache
    def macros(path: Path) -> Any:
        return jinja.get_template(path.name).make_module(helpers | {"words": words})

    def words(fact: Fact) -> str:
        if VERBATIM in fact.values:
            return str(fact.values[VERBATIM])
        try:
            text = getattr(macros(kinds()[fact.kind]), fact.kind)(**fact.values)
        except (KeyError, TypeError, UndefinedError) as error:
            raise UserError(
                f"A stored fact of the kind {fact.kind!r} is damaged, or from another version. Run the study again."
            ) from error
        return type(text)(re.sub(r"\s*\n\s*", " ", text).strip())  # Markdown stays marked as such

    return words


@cache
def kinds() -> dict[str, Path]:
    """Each kind's template, so that the console compiles only those that it needs."""
    return {
        kind: path
        for path in sorted(TEMPLATES.glob("facts_*.md.j2"))
        for kind in re.findall(r"macro ([a-z]\w*)\(", path.read_text(encoding="utf-8"))
    }


@cache
def _on_the_console() -> Callable[[Fact], str]:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    def gettext(message: str, /, **values: object) -> str:
        shown = {name: phrases.figure(v) if isinstance(v, int | float) else v for name, v in values.items()}
        return message.replace("`", "") % shown

    return wording(
        Environment(loader=FileSystemLoader(TEMPLATES), undefined=StrictUndefined, trim_blocks=True),
        advice=True,
        _=gettext,
        ngettext=lambda one, many, num, **values: gettext(one if num == 1 else many, num=num, **values),
        code=str,
        names=lambda names, most=7: phrases.listed(names, most - 1),
        quoted=phrases.quoted,
        listing=phrases.listed,
        number=phrases.figure,
        percent=lambda share: phrases.share(share, 1),
        metric_label=lambda metric: METRICS[metric].label,
    )
