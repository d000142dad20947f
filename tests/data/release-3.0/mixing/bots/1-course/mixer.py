import numpy as np

import cardsim


class Mixer(cardsim.PolicyPlayer):
    batch_size = 4

    def policy(self, observations, masks):
        return (masks * (2 + np.sin(masks.sum() * np.arange(52)))).argmax(1)
