from srl_tc.jobs import code_version


def test_a_change_to_a_model_outdates_scores_but_not_frames(tmp_path, monkeypatch):
    monkeypatch.setattr(code_version, "PLUGIN_FOLDER", tmp_path)
    (tmp_path / "reading").mkdir()
    found = []
    for source in ("old", "new"):
        (tmp_path / "reading" / "model.py").write_text(source)
        found.append(
            (code_version.code_digest.__wrapped__(), code_version.package_digest.__wrapped__())
        )
    (frames, scores), (later_frames, later_scores) = found
    assert frames == later_frames and scores != later_scores
