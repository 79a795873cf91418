"""Which of two labels says yes."""

import re
import unicodedata

from netgain.data.columns import fold

# Yes and no, true and false, positive and negative, as tables in many languages spell them.
_PAIRS = """
    1/0  1/-1  +1/-1  +/-  y/n  s/n  j/n  o/n  t/f  v/f  д/н  ○/×  yes/no  true/false  positive/negative  pos/neg
    present/absent  presence/absence  sim/não  sí/no  oui/non  ja/nein  ja/nee  ja/nej  ja/nei  já/nei  kyllä/ei  jah/ei
    tak/nie  ano/ne  áno/nie  da/ne  da/nu  igen/nem  taip/ne  jā/nē  po/jo  bai/ez  evet/hayır  evet/hayir  bəli/xeyr
    ya/tidak  iya/tidak  oo/hindi  có/không  ndiyo/hapana  да/нет  да/не  так/ні  иә/жоқ  ναι/όχι
    כן/לא  نعم/لا  بله/خیر  ہاں/نہیں  हाँ/नहीं  हां/नहीं  হ্যাঁ/না  ஆம்/இல்லை  ใช่/ไม่ใช่  ใช่/ไม่
    是/否  是/不是  有/无  有/無  真/假  真/偽  はい/いいえ  あり/なし
     예/아니오  예/아니요  네/아니오  네/아니요  verdadeiro/falso  verdadero/falso  vero/falso  vrai/faux
    wahr/falsch  waar/onwaar  prawda/fałsz  истина/ложь  positivo/negativo  positiva/negativa  positif/négatif
    positiv/negativ  阳性/阴性  陽性/陰性  양성/음성
"""  # noqa: RUF001 (letters of other scripts)
_NEGATION = r"(not|non|no|nao|nicht|kein|niet|nie|ne|sem|sin|sans|не|不|非|未|无)[ _-]*"


def affirmative(first: str, second: str) -> str | None:
    """`Sim` beside `Não`, or `fraud` beside `not fraud`. None if neither says yes, as with `cat` and `dog`."""
    for yes, no in ((first, second), (second, first)):
        is_negated = re.fullmatch(_NEGATION + re.escape(_plain(yes)), _plain(no))
        if is_negated or f"{_plain(yes)}/{_plain(no)}" in _plain(_PAIRS).split():
            return yes
    return None


def _plain(text: str) -> str:
    """Without case, accents and a final full stop."""
    return "".join(c for c in unicodedata.normalize("NFD", fold(text)) if not unicodedata.combining(c)).rstrip(".")
