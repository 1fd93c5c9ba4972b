"""What differs between current libraries and those that AllenNLP pins."""

import torch
import transformers
from packaging.version import Version

OLD_TORCH = Version(torch.__version__) < Version("2.4")
OLD_TRANSFORMERS = Version(transformers.__version__) < Version("4.36")
