import pandas as pd

from netgain.config.reading import ReadingConfig
from netgain.data.reading import table_from_frame


def test_a_digest_stored_by_release_0_2_0_still_holds_where_columns_are_now_read_better():
    spellings = ("005{}", "{}:30", "{}K", "13-01-{}", "13/abr/20{}", "1/13/20{} 1:30 pm", "2024-01-13T10:{}-03:00")
    frame = pd.DataFrame([[spelling.format(number) for spelling in spellings] for number in range(20, 60)])
    frame["genotype"] = ["aa", "Aa", "AA", "aa"] * 10
    assert table_from_frame(frame, ReadingConfig(), name="t").digest == "b8b3d59f394524ba319e0594969d0def"
