"""Six scores of the centre prior by pysaliency. It runs in that package's own environment.

The argument is an .npz file of image paths and fixations. It prints the seconds and the scores.
"""

import json
import sys
import time

import numpy as np
import pysaliency


class Centre(pysaliency.SaliencyMapModel):
    def _saliency_map(self, stimulus):
        down, across = (
            np.exp(-0.5 * (((np.arange(n) + 0.5) / n - 0.5) / 0.22) ** 2)
            for n in stimulus.shape[:2]
        )
        return np.outer(down, across)


data, start = np.load(sys.argv[1]), time.perf_counter()
stimuli, model = pysaliency.FileStimuli(data["paths"].tolist()), Centre()
x, y = data["places"].T.astype(float)
fixations = pysaliency.Fixations.create_without_history(x, y, data["owners"])
density = pysaliency.FixationMap(stimuli, fixations, kernel_size=24)
eps = 2.2204e-16
scores = {
    "auc": model.AUC(stimuli, fixations, average="image"),
    "sauc": model.sAUC(stimuli, fixations, average="image"),
    "nss": model.NSS(stimuli, fixations, average="image"),
    "cc": model.CC(stimuli, density),
    "sim": model.SIM(stimuli, density),
    "kl": model.KLDiv(
        stimuli, density, minimum_value=0, log_regularization=eps, quotient_regularization=eps
    ),
}
print(json.dumps([time.perf_counter() - start, scores]))
