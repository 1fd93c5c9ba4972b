from hypothesis import strategies as st


@st.composite
def spans_over(draw, length, roles):
    """Ordered spans that do not overlap."""
    spans, position = [], 0
    while position < length:
        width = draw(st.integers(1, min(3, length - position)))
        if role := draw(st.sampled_from([None, *roles])):
            spans.append((role, position, position + width))
        position += width
    return tuple(spans)
