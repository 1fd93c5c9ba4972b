"""Views as a page that needs no server, script or network, or as coloured text."""

from collections.abc import Iterable
from pathlib import Path
from typing import IO

from srl_tc.files.errors import printable
from srl_tc.viewing.layout import View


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
    for heading, sentences in views:
        if heading:
            console.print(shown(heading, "underline"))
        for sentence, frames, events in sentences:
            console.print(shown(sentence, "bold"))
            for frame in frames:
                parts = [shown(f"{'*' if frame.is_chosen else ' '} {frame.name:<14}")]
                parts += (
                    shown(f"[{p.role}: {p.text}]", f"black on {p.colour}") for p in frame.pieces
                )
                notes = ["negated" if frame.negated else None, frame.meaning, frame.confidence]
                if known := [str(note) for note in notes if note is not None]:
                    parts.append(shown(f"({'; '.join(known)})", "dim"))
                console.print(Text(" ").join(parts))
            for event in events:
                console.print(shown(f"  > {event}", "cyan"))
        console.print()
