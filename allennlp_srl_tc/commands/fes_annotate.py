"""The `fes-annotate` subcommand."""

import argparse
from functools import partial

from allennlp.commands import Subcommand
from overrides import overrides

from allennlp_srl_tc.commands.common import Command
from allennlp_srl_tc.events import annotation
from srl_tc.commands.common import (
    add_corpus_arguments,
    add_ray_argument,
    output_of,
    reader_of,
    with_progress,
)
from srl_tc.jobs.cluster import Job
from srl_tc.jobs.resuming import skip_written


@Subcommand.register("fes-annotate")
class FesAnnotate(Command):
    """Write the events of each document of a corpus. A stopped run goes on where it was."""

    @overrides
    def add_arguments(self, command: argparse.ArgumentParser) -> None:
        add = command.add_argument
        add_corpus_arguments(command, "JSON Lines")
        add_ray_argument(command)
        add("--framenet", action="store_true", help="name frames as FrameNet does")
        add("--semlink", nargs=2, metavar=("PB_VN", "VN_FN"), help="the same, by SemLink's links")
        add("--opinion-lexicon", nargs=2, metavar=("POSITIVE", "NEGATIVE"), help="Hu and Liu's")
        add("--mpqa-lexicon", help="MPQA's subjectivity clues")
        add("--coreference", help="an AllenNLP coreference archive")
        add("--no-pronoun-rule", action="store_true", help="pronouns can be new, as in news")

    @overrides
    def run(self, args: argparse.Namespace) -> None:
        names = "labeler device framenet semlink opinion_lexicon mpqa_lexicon coreference"
        options = {name: getattr(args, name) for name in names.split()}
        build = partial(annotation.Annotator, pronoun_rule=not args.no_pronoun_rule, **options)
        with output_of(args) as output:
            documents = annotation.documents_to_annotate(
                args.inputs, reader_of(args, name_files=False)
            )
            job = Job(build, args.ray, args.device)
            settings = job.worker.extractor.settings
            done = skip_written(output, documents, partial(annotation.is_line_of, settings))
            lines = job.run(documents, lambda document: len(document.text))
            output.write_lines(with_progress(lines, args, "documents", done))
