"""Rewrites the generated files, and lists what the assembly assumes."""

from .outputs import OUTPUTS, ROOT, assumptions, render

for name in OUTPUTS:
    (ROOT / name).write_text(render(name), encoding="utf-8", newline="\n")
for assumption, users in assumptions().items():
    print(f"Assumes [{assumption.name}] in {', '.join(sorted(users))}:\n    {assumption.reason}")
