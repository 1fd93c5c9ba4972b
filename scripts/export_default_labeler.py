"""Writes the export that the core runs as ready://fast. Run it when that archive has changed."""

import zipfile

import onnx

from allennlp_srl_tc.labeling.loading import export_archive
from srl_tc.files.paths import DEFAULT_LABELER, local_path
from srl_tc.labeler.bundled import BUNDLED_EXPORT, borrowing
from srl_tc.labeler.exports import write_export
from srl_tc.labeler.pipeline import STAGES


def main() -> None:
    export = export_archive(DEFAULT_LABELER)
    weights = [export["lexicon.json"]]
    for stage in STAGES:
        graph = onnx.load_from_string(export[f"{stage}.onnx"]).graph
        constants = [attribute.t for node in graph.node for attribute in node.attribute]
        weights += [tensor.raw_data for tensor in (*graph.initializer, *constants)]
    thinned = borrowing(export, local_path(DEFAULT_LABELER), weights)
    write_export(thinned, BUNDLED_EXPORT, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    main()
