#!/bin/sh
# Installs spaCy's en_core_web_sm for the given Python: from spaCy, or else from conda-forge.
# Only AllenNLP's own tokenizer and the srl and srl_bert labelers need it, so a failure is no error.
python=$1
"$python" -c 'import en_core_web_sm' 2>/dev/null && exit 0
"$python" -m spacy download en_core_web_sm 2>/dev/null && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
version=$("$python" -c 'from importlib.metadata import version; print(version("spacy").rpartition(".")[0])')
for conda in micromamba mamba conda; do
    command -v "$conda" >/dev/null || continue
    # By its address, since even with --no-deps the solver wants a spaCy of that age in the channel.
    address=$("$conda" search --json -c conda-forge "spacy-model-en_core_web_sm=$version" |
        sed -n 's/.*"url": *"\([^"]*\)".*/\1/p' | head -n 1)
    [ -n "$address" ] && "$conda" create -q -y -p "$scratch/$conda" "$address" || continue
    find "$scratch/$conda" -type d -name 'en_core_web_sm*' -prune -exec cp -R {} "$packages" \;
    "$python" -c 'import en_core_web_sm' && exit 0
done
echo "en_core_web_sm is not installed. If you need it, run: $python -m spacy download en_core_web_sm" >&2
