"""A noise that plays a recording back, so that a run sees the very draws that another program was given."""

import saddlesim as ss


def replayed(draws):
    """The noise that adds these rows to the gradient, one at each step."""

    class Replayed(ss.Noise):
        def prepare(self):
            self.recorded = draws

        def initial_state(self, here):
            return {"step": 0}

        def sample(self, x, random):
            self.step += 1
            return self.recorded[self.step - 1]

    return Replayed()
