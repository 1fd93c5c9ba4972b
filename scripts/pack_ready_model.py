"""Packs a finished run as a ready model. Its model card gives the command that trains it."""

import argparse
from pathlib import Path

from allennlp_srl_tc.archives.packing import pack_ready_model
from srl_tc.files.paths import READY_MODELS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("name", choices=READY_MODELS)
    args = parser.parse_args()
    pack_ready_model(args.run, READY_MODELS[args.name])


if __name__ == "__main__":
    main()
