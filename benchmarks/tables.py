"""Time the opening of a 50,000-row table in a real JupyterLab: `python -m benchmarks.tables`."""

import time

import pandas as pd

from benchmarks.explorer import IS_PAINTED, OPEN, row
from tests.browser.lab import open_lab
from tests.browser.pointing import BOUNDARY

# Customers as a spreadsheet has them: an id, names, categories, gaps, and numbers left as text.
TABLE = """
import time, numpy as np, pandas as pd, svm_widgets as sw
n, rng = 50_000, np.random.default_rng(0)
df = pd.DataFrame({
    "customer_id": rng.permutation(n),
    "name": [f"Customer {k}" for k in range(n)],
    **{f"amount {k}": rng.normal(10**k, 10**k, n) for k in range(6)},
    **{f"choice {k}": rng.choice(list("abcdefgh"[: 2 + k]), n) for k in range(7)},
    "charges": [f"{value:.2f}" for value in rng.uniform(0, 9000, n)],
})
df["left"] = np.where(df["amount 1"] + 9 * (df["choice 0"] == "a") > 20, "yes", "no")
df.loc[::40, "amount 2"] = df.loc[::50, "choice 3"] = np.nan
df.loc[::900, "charges"] = " "
sw.explore(df.head(1000), "left").close()
def fit_seconds():
    X = ex.model[:-1].transform(df)[ex.trace.rows]
    start = time.perf_counter()
    sw.SVC().fit(X, df.left[ex.trace.rows])
    return time.perf_counter() - start
"""


def opening(lab):
    with lab.notebook() as notebook:
        notebook.execute(TABLE)
        for split in (0, 0.25):
            start = time.perf_counter()
            notebook.run(OPEN.format(f"df, 'left', split={split}"), wait_for=None)
            notebook.page.wait_for_function(IS_PAINTED, arg=BOUNDARY)
            painted, label = time.perf_counter() - start, f"50,000 rows, split={split}"
            # The saved notebook's picture would share the cores with the fit.
            notebook.page.wait_for_selector(".svmw-still img", state="attached")
            fit = notebook.value("fit_seconds()")
            yield row(f"{label}: the fit alone", fit, "s")
            yield row(f"{label}: cell to painted fit, less that", painted - fit, "s", at_most=1.5)
            notebook.run("ex.close()", wait_for=None)


if __name__ == "__main__":
    with open_lab() as lab:
        print(pd.DataFrame(opening(lab)).to_string(index=False))
