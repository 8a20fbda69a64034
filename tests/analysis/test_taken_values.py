from support import saddle

import saddlesim as ss
from saddlesim.analysis.taken_values import taken_columns


def test_only_a_rescaled_variable_is_found():
    sweep = {"eta": [0.01, 0.02], "beta": [0.9, 0.99]}
    plain, rescaled = ss.RMSProp("eta", beta="beta"), ss.RMSProp("eta / 2", beta="beta", label="half")
    assert taken_columns(saddle(plain, sweep=sweep, max_steps=9).tables) == {}
    assert taken_columns(saddle([plain, rescaled], sweep=sweep, max_steps=9).tables) == {"eta": "optimizer.eta"}
