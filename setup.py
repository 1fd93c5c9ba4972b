import re
from pathlib import Path

from setuptools import find_packages, setup

HERE = Path(__file__).parent
# On Python 3.10, AllenNLP installs with its own pins, and these keep it working.
PINNED_STACK = [
    "allennlp==2.10.1",
    "allennlp-models==2.10.1",
    "numpy<2",
    "onnx<1.18",
    "pyarrow<21",
]
# Those pins exclude every later Python. There it is installed with --no-deps
# (requirements-allennlp.txt), and what it and allennlp-models import is listed here.
CURRENT_STACK = [
    "base58",
    "cached-path>=1.8",
    "conllu",
    "datasets",
    "dill",
    "fairscale>=0.4.13",
    "ftfy",
    "h5py",
    "huggingface_hub<1",
    "jsonnet",
    "lmdb",
    "nltk",
    "numpy",
    "onnx",
    "py-rouge",
    "pytest",
    "sacremoses",
    "scikit-learn",
    "sentencepiece",
    "setuptools<81",
    "spacy>=3.8",
    "tensorboardX",
    "termcolor",
    "torch>=2.6,<2.15",  # Its later releases may drop the ONNX exporter that traces.
    "torchvision",
    "transformers<4.50",
    "word2number",
]
CORE = re.findall(r"^[^#\s]+", (HERE / "requirements-core.txt").read_text(), re.MULTILINE)
BOTH_STACKS = [*CORE, "matplotlib", "overrides", "packaging", "scipy", "textblob", "vaderSentiment"]

setup(
    name="allennlp_srl_tc",
    version=re.findall(r'__version__ = "(.*)"', (HERE / "srl_tc" / "__init__.py").read_text())[0],
    description="Fast semantic role labeling, and role-aware text comprehension, for AllenNLP",
    long_description=(HERE / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0 AND CC-BY-SA-4.0",
    # Earlier releases of Python lack the filter that makes unpacking an archive safe.
    python_requires=">=3.10.12, !=3.11.0, !=3.11.1, !=3.11.2, !=3.11.3",
    packages=[
        *find_packages(include=["srl_tc*", "allennlp_srl_tc*"]),
        "allennlp_srl_tc.training_configs",
    ],
    package_dir={"allennlp_srl_tc.training_configs": "training_configs"},
    package_data={
        "srl_tc": ["py.typed", "text/english_rules.*", "viewing/*.html"],
        "allennlp_srl_tc": [
            "py.typed",
            "labeling/bundled/*",
            "labeling/accurate/*",
            "events/word_lists/*",
            "*/ready/*",
        ],
        "allennlp_srl_tc.training_configs": ["**/*sonnet"],
    },
    install_requires=[
        *BOTH_STACKS,
        *(f"{name}; python_version < '3.11'" for name in PINNED_STACK),
        *(f"{name}; python_version >= '3.11'" for name in CURRENT_STACK),
    ],
    # Later releases of Ray refuse the pydantic that the pinned spaCy needs.
    extras_require={"ray": ["ray<2.50; python_version < '3.11'", "ray; python_version >= '3.11'"]},
    entry_points={
        "console_scripts": ["srl-tc=srl_tc.__main__:main"],
        "spacy_factories": ["srl_frames=srl_tc.spacy_component:SrlFrames"],
    },
)
