"""Sphinx's settings. `make docs` builds the site into build/docs, and any warning fails it."""

import sys
from pathlib import Path

import saddlesim

sys.path.insert(0, str(Path(__file__).parent))  # for generated_pages.py

project = "saddlesim"
release = saddlesim.__version__
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "generated_pages"]

# Pages are plain Markdown, whose links to headings work as they do in the repository.
myst_heading_anchors = 3
smartquotes = False  # they would turn --quick into a dash

# The tutorial is stored without outputs, so the site runs it.
nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 300

default_role = "literal"  # in docstrings, `this` is code
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings give each type in words
napoleon_google_docstring = False
napoleon_use_ivar = True
napoleon_use_rtype = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = "saddlesim"
html_show_copyright = False
html_copy_source = False
