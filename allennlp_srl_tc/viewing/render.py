"""Views as a page that needs no server, script or network, or as coloured text."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from allennlp_srl_tc.text.files import printable
from allennlp_srl_tc.viewing.layout import View


def write_page(views: Iterable[View], title: str, output: IO[str]) -> None:
    import jinja2

    source = Path(__file__).with_name("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    output.writelines(template.generate(views=views, title=title))


def write_terminal(views: Iterable[View], output: IO[str]) -> None:
    """Brackets keep the roles readable where colour is off, as in a pipe or with `NO_COLOR`."""
    from rich.console import Console
    from rich.text import Text

    def shown(text: str, style: str = "") -> Text:
        return Text(printable(text, lines=False), style)

    console = Console(file=output, soft_wrap=True)
    for view in views:
        for sentence, frames in view.sentences:
            console.print(shown(sentence, "bold"))
            for name, _, is_chosen, pieces in frames:
                parts = [
                    shown(f"[{p.role}: {p.text}]", f"black on {p.colour}")
                    if p.role
                    else shown(p.text, "dim")
                    for p in pieces
                ]
                console.print(
                    Text(" ").join([shown(f"{'*' if is_chosen else ' '} {name:<14}"), *parts])
                )
        for event in view.events:
            console.print(shown(f"  > {event}", "cyan"))
        console.print()
