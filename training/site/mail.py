"""Gathers a site's labelled mail, and refuses it in one line if there is too little to learn from."""

import json
from pathlib import Path

from training.inputs import InputError, read_index, run_node

LABELS = ("legit", "phishing")
# Of each label. Messages with the same subject count as one, as they are never split between folds.
LEAST_SUBJECTS = 20


def labelled_paths(sites: list[Path], named: dict[str, list[Path]]) -> dict[str, list[Path]]:
    """In a site's folder, the label is how a name begins: legit/, Legitimate.mbox, phishing-2026/."""
    paths = {label: list(named[label]) for label in LABELS}
    for path in [*sites, *paths["legit"], *paths["phishing"]]:
        if not path.exists():
            raise InputError(f"there is no file or folder {path}; check the path")
    for site in sites:
        inside = sorted(site.iterdir()) if site.is_dir() else []
        found = {label: [path for path in inside if path.name.lower().startswith(label)] for label in LABELS}
        if not any(found.values()):
            raise InputError(f"{site} has no legit or phishing in it; name such mail with --legit and --phishing")
        for label in LABELS:
            paths[label] += found[label]
    return paths


def gather(paths: dict[str, list[Path]], folder: Path, on_its_own: bool) -> tuple[list[str], str]:
    """Lays the mail out in `folder`. Says what was left out: for the card, and with a file's name for the user."""
    run_node("training/export/site", folder, *(f"--{label}={path}" for label in LABELS for path in paths[label]))
    rows, report = read_index(folder), json.loads((folder / "left-out.json").read_text(encoding="utf-8"))
    unreadable = report["unreadable"]
    counts = {"unreadable messages": len(unreadable), "messages with both labels": report["disputed"]}
    left_out = [f"{what}: {count}" for what, count in counts.items() if count]
    note = f"left out {', '.join(left_out)}" + (f" (the first unreadable is {unreadable[0]})" if unreadable else "")
    aside = f"; {note}" if left_out else ""

    if not rows:
        raise InputError(f"the site has no mail to learn from; give .eml files, Maildirs or mbox files{aside}")
    for label in LABELS if on_its_own else ():
        subjects = len({row["group"] for row in rows if row["label"] == label})
        if subjects < LEAST_SUBJECTS:
            have, need = "too little" if subjects else "no", f"{LEAST_SUBJECTS} different subjects"
            raise InputError(f"the site has {have} {label} mail; give at least {need}, not {subjects}{aside}")
    return left_out, note
