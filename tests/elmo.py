import json

import h5py
import numpy


def write_tiny_elmo(folder):
    """Random weights in the layout of ELMo's own files."""
    width, cell, filters = 4, 6, 5
    characters = {"activation": "relu", "embedding": {"dim": 3}, "filters": [[2, filters]]}
    characters |= {"max_characters_per_token": 50, "n_characters": 262, "n_highway": 1}
    lstm = {"cell_clip": 3, "proj_clip": 3, "dim": cell, "projection_dim": width, "n_layers": 2}
    options = {"char_cnn": characters, "lstm": lstm | {"use_skip_connections": True}}
    (folder / "options.json").write_text(json.dumps(options))
    shapes = {
        "char_embed": (261, 3),
        "CNN/W_cnn_0": (1, 2, 3, filters),
        "CNN/b_cnn_0": (filters,),
        "CNN_proj/W_proj": (filters, width),
        "CNN_proj/b_proj": (width,),
    }
    for gate in ("carry", "transform"):
        shapes[f"CNN_high_0/W_{gate}"] = (filters, filters)
        shapes[f"CNN_high_0/b_{gate}"] = (filters,)
    for direction, layer in numpy.ndindex(2, 2):
        group = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
        shapes[f"{group}/W_0"] = (2 * width, 4 * cell)
        shapes[f"{group}/B"] = (4 * cell,)
        shapes[f"{group}/W_P_0"] = (cell, width)
    random = numpy.random.default_rng(0)
    with h5py.File(folder / "weights.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = random.normal(size=shape).astype("float32")
    return 2 * width
