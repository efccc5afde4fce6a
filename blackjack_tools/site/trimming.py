"""Takes out of the site's libraries what each start would fetch or import, and no lesson uses."""

import re

UNUSED = re.compile(r"piplite/|pygments/lexers/(?!__init__|_mapping|python\.)")
STAND_INS = {
    "IPython/terminal/embed.py": b"embed = None",  # It would import prompt_toolkit.
    # JupyterLite's kernel imports its installer, which has nothing to install here.
    "piplite/__init__.py": b"",
    "piplite/piplite.py": b"",
    "piplite/cli.py": b"""async def get_transformed_code(words):
    return "print('Nothing can be installed on this website. It has the standard library and the course.')"
""",
}


def trimmed(libraries: dict[str, bytes]) -> dict[str, bytes]:
    return {name: data for name, data in libraries.items() if not UNUSED.match(name)} | STAND_INS
