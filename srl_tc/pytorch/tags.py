"""A list of tags that is the same for every labeler. Users' models depend on its order."""

from srl_tc.frames.frame import bio_tags

_MODIFIERS = """ADJ ADV CAU COM CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRP PRR REC TMP
    TOP"""
_ROLES = [
    "V",
    *(f"ARG{name}" for name in [*"012345A", "1-DSP"]),
    *(f"ARGM-{m}" for m in _MODIFIERS.split()),
]
# For a role that PropBank's English corpora do not have.
OTHER_ROLE = "OTHER"
ROLES = (*(prefix + role for prefix in ("", "C-", "R-") for role in _ROLES), OTHER_ROLE)

PADDING_ID = 0
ROLE_TAGS = ("[PAD]", *bio_tags(ROLES))
